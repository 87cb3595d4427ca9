#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What the CPU model adds to a boot and one request. The target is at most twice plain QEMU.
set -euo pipefail

ROUNDS=5
REQUEST='echo dtlb_store >/sys/kernel/debug/pmuk/run'

# cost OPTION...: milliseconds of wall-clock time, and of CPU time.
cost() {
	local TIMEFORMAT='%3R %3U %3S'

	{ time selftests/lab/run "$@" -- "$REQUEST" 2>&3; } 3>&2 2>&1 |
		awk '{ printf "%d %d\n", $1 * 1000, ($2 + $3) * 1000 }'
}

# median LINES COLUMN
median() {
	printf %s "$1" | cut -d ' ' -f "$2" | sort -n | sed -n "$((ROUNDS / 2 + 1))p"
}

selftests/lab/run --prepare
model='' plain=''
# Turn about, so that both meet the same load. Like the model's guest, the plain one has no KPTI,
# which alone would make it a third slower.
for _ in $(seq $ROUNDS); do
	model+=$(cost)$'\n'
	plain+=$(cost --no-model --append kpti=0)$'\n'
done

echo "A boot and one dtlb_store request, median of $ROUNDS:"
awk -v wall="$(median "$model" 1)" -v plain_wall="$(median "$plain" 1)" \
	-v cpu="$(median "$model" 2)" -v plain_cpu="$(median "$plain" 2)" 'BEGIN {
	row = "  %-12s %8.2f s wall clock %8.2f s CPU\n"
	printf row, "CPU model", wall / 1000, cpu / 1000
	printf row, "plain QEMU", plain_wall / 1000, plain_cpu / 1000
	printf "  %-12s %8.2f %21.2f   (target: at most 2)\n", "ratio", wall / plain_wall,
		cpu / plain_cpu
	exit cpu > 2 * plain_cpu
}'
