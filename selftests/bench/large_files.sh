#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What decode and report take for a large input: a capture whose samples are repeated.
set -euo pipefail
# shellcheck source=selftests/lib/widgets.sh
. selftests/lib/widgets.sh

on_slab 1 read_id 1 0 >"$work/samples"
on_slab 1 take_latch 1 32 op=$STORE cpu=1 pid=2 >>"$work/samples"
for _ in $(seq 12); do
	cat "$work/samples" "$work/samples" >"$work/twice"
	mv "$work/twice" "$work/samples"
done
block 5 <"$work/samples" >"$work/samples.block"
block 7 </dev/null >"$work/end.block"
object_record 1 $SLAB widget 88 | record start

# repeated BLOCKS: a capture of that many blocks, of 8,192 samples each.
repeated() {
	head -c "-$(stat -c %s "$work/end.block")" "$work/start"
	for _ in $(seq "$1"); do echo "$work/samples.block"; done | xargs -d '\n' cat
	cat "$work/end.block"
}

measure() {
	command time -f "$1: %U s of user time, %M KiB" "$PMUK" "$@"
}

repeated 7000 | measure decode --tsv - | wc -l | awk '{ print $1 - 1, "samples"; exit $1 != 7000 * 8192 + 1 }'
repeated 2000 | measure report -i - --vmlinux "$work/vmlinux" --json |
	jq -er 'select(.stats.agreed == 2000 * 8192) | "\(.stats.samples) samples"'
