#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The A64 decoder beside objdump, on every instruction of Debian's vmlinux.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
vmlinux=$(selftests/lab/run --print vmlinux)
judge=${PMUK%/*}/test_a64
make -s -C selftests/unit "$judge"

# The offset and size of each executable section.
readelf -SW "$vmlinux" | sed 's/^ *\[ *[0-9]*\]//' | awk '$2 == "PROGBITS" && $7 ~ /X/ { print $4, $5 }' |
	while read -r offset size; do
		dd if="$vmlinux" iflag=skip_bytes,count_bytes skip=$((16#$offset)) \
			count=$((16#$size / 4 * 4)) bs=1M status=none
	done >"$work/code"
"$judge" "$work/code"
