#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Records a module and a program, applies pmuk's advice with patch, builds them again, and has
# perf stat say what that saved.
# shellcheck disable=SC2016

# shellcheck source=selftests/lib/ktap.sh
. selftests/lib/ktap.sh
# shellcheck source=selftests/lib/profiles.sh
. selftests/lib/profiles.sh

MODULE='spread shared good'
PROGRAM='spread good unaligned stride phases fits cyclic conflicts chained skewed shared neighbours'

work=${PMUK_KEEP:-$(mktemp -d)}
[ -n "${PMUK_KEEP:-}" ] || trap 'rm -rf "$work"' EXIT
headers=$(selftests/lab/run --print headers) || exit
vmlinux=$(selftests/lab/run --print vmlinux) || exit

# build FOLDER
build() {
	make -s -C "$headers" ARCH=arm64 CROSS_COMPILE=aarch64-linux-gnu- M="$1" \
		CONFIG_DEBUG_INFO_BTF_MODULES= KCFLAGS=-Werror &&
		aarch64-linux-gnu-gcc -O2 -g -Wall -Werror -D_GNU_SOURCE -pthread -o "$1/shapes" "$1/shapes.c"
}

# measure FOLDER CORE: leaves a recording of each, and a file of L1D refills for each struct.
measure() {
	selftests/lab/run --smp 2 --model "core=$2" --share "$1" -- "cd /share
		insmod pmuk_layouts.ko && run=/sys/module/pmuk_layouts/parameters/run &&
		pmuk record -o module.data --period 768 --lean -- \
			sh -c \"for name in $MODULE; do echo \\\$name >\$run; done\" &&
		pmuk record -o program.data --period 1024 --lean --user -- ./shapes $PROGRAM || exit
		for name in $MODULE; do
			perf stat -x, -a -e r3:k -o layout_\$name.csv sh -c \"echo \$name >\$run\" || exit
		done
		for name in $PROGRAM; do
			perf stat -x, -e r3:u -o \$name.csv ./shapes \$name || exit
		done" 2>&1
}

# on_recording COMMAND ARGUMENT...
on_recording() {
	"$PMUK" "$@" --vmlinux "$vmlinux" --debug-dir "$before" --debug-dir "$after"
}

follow_advice() {
	local kind types

	mkdir -p "$before" "$after" || return
	for kind in "$before" "$after"; do
		cp selftests/modules/pmuk_layouts/* selftests/suites/full/layouts/shapes.c "$kind" || return
	done
	build "$before" && measure "$before" "$1" || return
	for kind in module program; do
		read -ra types <<<"-t ${PROGRAM// / -t }"
		[ "$kind" = program ] || types=(-t 'layout_*')
		on_recording advise "$before/$kind.data" "${types[@]}" --json --patch "$after" >"$before/$kind.json" &&
			jq -j .patch "$before/$kind.json" | patch -s -p1 -d "$after" || return
	done
	build "$after" && measure "$after" "$1"
}

refills() {
	awk -F, '$3 ~ /^r3/ { print $1 }' "$1"
}

# saves STRUCT LEAST MOST [ABOVE]: per cent of the misses, and within 15 points of the prediction, or
# up to ABOVE more.
saves() {
	local old new saved predicted

	old=$(refills "$before/$1.csv") new=$(refills "$after/$1.csv")
	saved=$((100 - (100 * new + old / 2) / old))
	predicted=$(jq --arg name "struct $1" '.types[] | select(.name == $name) | .predicted |
		if .misses_before == 0 then 0 else 100 - 100 * .misses_after / .misses_before | round end' \
		"$before"/{module,program}.json)
	echo "$1: from $old to $new misses, $saved % fewer; predicted $predicted %"
	between "$saved" "$2" "$3" saved && between "$predicted" $((saved - ${4:-15})) $((saved + 15)) predicted
}

is_called_good() {
	equal "$(jq -r --arg name "struct $1" '.types[] | select(.name == $name) | .verdict' \
		"$before"/{module,program}.json)" good
}

is_good() {
	is_called_good "$1" && saves "$1" -5 5
}

# Under 2 % of its 1,200,000 loads miss. So few vary by a quarter between runs of the same code.
cyclic_is_prefetched() {
	is_called_good cyclic && between "$(refills "$before/cyclic.csv")" 1 24000 "misses before" &&
		between "$(refills "$after/cyclic.csv")" 1 24000 "misses after"
}

# marks KIND CHANGED UNCHANGED
marks() {
	equal "$(on_recording diff {"$before","$after"}/"$1.data" -t "$2" -t "$3" --json |
		jq -c '[.types[] | [.name, any(.fields[]; .significant)]]')" \
		"[[\"struct $2\",true],[\"struct $3\",false]]"
}

same_work() {
	write_workloads "$work"
	selftests/lab/run --smp 2 --share "$work" -- 'cd /share && sh files.sh && for n in 1 2; do
		pmuk record -o /share/$n.data --period 1024 --lean -- sh files.sh || exit; done' 2>/dev/null &&
		"$PMUK" diff "$work"/{1,2}.data --vmlinux "$vmlinux" --json >"$work/same.json" &&
		jq -r '"\(.differences) of \([.types[].fields[]] | length) fields are marked"' "$work/same.json" &&
		jq -e '([.types[].fields[]] | length) >= 1000 and .differences <= 2' "$work/same.json" >/dev/null
}

for core in ${PMUK_CORES:-ideal n1 v2 ampereone}; do
	before=$work/$core/before after=$work/$core/after
	check "$core: the patches apply, and the module and the program build and run" follow_advice "$core"
	losing='layout_shared shared fits conflicts neighbours' rest='stride phases chained skewed'
	if [ "$core" = ideal ]; then
		losing+=' layout_spread spread unaligned'
	else
		# Prefetchers already hide these misses, and can learn a list once it has fewer lines.
		rest+=' layout_spread spread'
		check "$core: struct unaligned gains no less than predicted" saves unaligned 60 100 100
	fi
	if [ "$core" = v2 ]; then
		check "$core: struct cyclic, which the prefetcher learns, is left alone" cyclic_is_prefetched
	else
		losing+=' cyclic'
	fi
	for name in $losing; do
		check "$core: struct $name loses 60 % of its misses, as predicted" saves "$name" 60 100
	done
	for name in $rest; do
		check "$core: the gain of struct $name is as predicted" saves "$name" -15 100
	done
	for name in layout_good good; do
		check "$core: struct $name is called good, and stays as it is" is_good $name
	done
	check "$core: diff marks the module's changed struct, and not the other" marks module layout_spread layout_good
	check "$core: and the program's" marks program shared good
done
check "of over 1,000 fields in two recordings of the same work, at most 2 are marked" same_work
finish
