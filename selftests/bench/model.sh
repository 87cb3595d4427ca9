#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The CPU time that the lab takes while the CPU model is busy, beside plain QEMU's.

cd "$(dirname "$0")/../.." || exit
TIMEFORMAT='%U %S'
RUN=/sys/kernel/debug/pmuk/run

# seconds ARGUMENT...: the median of three runs of the lab.
seconds() {
	local times=()

	while [ ${#times[@]} -lt 3 ]; do
		times+=("$({ time selftests/lab/run "$@" >/dev/null 2>&1; } 2>&1)") || return
	done
	printf '%s\n' "${times[@]}" | awk '{ print $1 + $2 }' | sort -n | sed -n 2p
}

# compare NAME ARGUMENT...
compare() {
	local plain model

	plain=$(seconds --no-model "${@:2}") && model=$(seconds "${@:2}") || exit
	awk -v name="$1" -v plain="$plain" -v model="$model" \
		'BEGIN { printf "%-40s %9.1f s %7.1f s %7.2f\n", name, plain, model, model / plain }'
}

selftests/lab/run --prepare || exit
printf '%-40s %11s %9s %7s\n' "CPU time" "plain QEMU" model ratio
compare "boot and 50 requests of 2,000 pages" \
	-- "for i in \$(seq 50); do echo dtlb_load pages=2000 iterations=2 >$RUN || exit; done"
