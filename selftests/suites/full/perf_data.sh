#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Each form of perf.data as Linux's perf writes it, read by perf and by pmuk.

# shellcheck source=selftests/lib/ktap.sh
. selftests/lib/ktap.sh
# shellcheck source=selftests/lib/perf.sh
. selftests/lib/perf.sh
# shellcheck source=selftests/lib/profiles.sh
. selftests/lib/profiles.sh

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
vmlinux=$(selftests/lab/run --print vmlinux) || exit

record() {
	# shellcheck disable=SC2016
	selftests/lab/run --smp 2 --vhe --share "$work" -- 'set -e; modprobe arm_spe_pmu; cd /share
		spe="perf record -q -e arm_spe_0/jitter=1/k -c 1024"
		dd="dd if=/dev/zero of=/tmp/file bs=4k count=500 status=none"
		$spe -o file $dd
		$spe -z -o compressed $dd
		$spe -o - $dd >pipe
		$spe -z -a -o - $dd >compressed-pipe
		$spe --per-thread --no-buildid-mmap -o per-thread $dd
		perf record -q -o cycles $dd
		pmuk report -i file --json >guest.json'
}

# dd spends its time on folios, which shows only if KASLR has been undone.
FOLIOS='.stats.samples_typed >= .8 * .stats.samples and any(.types[]; .name == "struct folio")'

reads() {
	perf_table "$work/$1" | sort >"$work/table"
	between "$(wc -l <"$work/table")" 1000 1000000 "records that perf shows" &&
		"$PMUK" decode --tsv - <"$work/$1" 2>&1 | sort | cmp - "$work/table" &&
		"$PMUK" report -i "$work/$1" --vmlinux "$vmlinux" --json |
		jq -e ".system.build_id and $FOLIOS" >/dev/null
}

without_spe() {
	contains "$("$PMUK" report -i "$work/cycles" 2>&1)" "no SPE data"
}

on_the_spot() {
	jq -e '.debug_info == "BTF" and .stats.samples_typed >= .4 * .stats.samples' \
		"$work/guest.json" >/dev/null
}

check "perf records in each form" record
for form in file compressed pipe compressed-pipe per-thread; do
	check "the $form form decodes as in perf, and is typed" reads $form
done
check "a recording of cycles is refused" without_spe
check "on the machine itself, the running kernel's BTF and code type a perf.data" on_the_spot
finish
