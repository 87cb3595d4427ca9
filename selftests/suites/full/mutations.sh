#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The tests can fail: each fault here would matter on silicon, and a kselftest must catch it.

# shellcheck source=selftests/lab/lib/check.sh
. selftests/lab/lib/check.sh

copy=$tmp/checkout
copy_checkout "$copy"

# run_test TEST [OPTION]...
run_test() {
	capture "$copy/selftests/lab/run" "${@:2}" -- sh "/selftests/$1.sh"
}

# caught FILE EDIT TEST [OPTION]...: with that sed EDIT of module/FILE, TEST fails or the model
# objects. A build that fails does not count. The other suites show that TEST passes without it.
caught() {
	local file=module/$1

	sed -i -E "$2" "$copy/$file"
	! cmp -s "$file" "$copy/$file" || { echo "the edit no longer fits $file" && return 1; }
	run_test "${@:3}"
	cp "$file" "$copy/$file"
	[ "$status" != 0 ] && grep -m 1 -E '^(not ok|model: )' <<<"$out"$'\n'"$err" && return
	echo "status $status: $err"
	return 1
}

stretch=workloads/stretch.inc

check "no ISB between selecting a counter and using it" \
	caught pmu.c '/isb\(\); .. PMXEV/d' tlb
check "no filter bit for a kernel at EL2" \
	caught pmu.c 's/\? FILTER_NSH/? 0/' tlb --vhe
check "perf's counter values are not put back" \
	caught pmu.c 's/(reading->value\[counter\] =) owner->value\[counter\]/\1 0/' sharing
check "perf's interrupt enables are not put back" \
	caught pmu.c '/owner->interrupts, pmintenset_el1/d' sharing
check "perf's pending overflows are not put back" \
	caught pmu.c '/owner->overflowed, pmovsset_el0/d' sharing
check "PMCR.C zeroes perf's cycle counter" \
	caught pmu.c 's/(write_sysreg\(owner->control), pmcr/\1 | BIT(2), pmcr/' sharing
check "interrupts stay on in a window" \
	caught window.c 's/local_daif_save\(\)/local_daif_save_flags()/' window
check "work that is too long is not refused" \
	caught budget.c 's/(define ADMIT_PERCENT) 80/\1 8000/' window
check "non-cacheable memory keeps dirty lines in its alias" \
	caught arena.c 's/"dc civac, %0"/"prfm pldl1keep, [%0]"/' cache
check "no PSB CSYNC before the SPE buffer is disabled" \
	caught sample/spe_unit.c '/psb_csync\(\)/d' sample
check "a flush by address takes the wrong page" \
	caught $stretch 's/(address), #12, #44/\1, #13, #44/' tlb
check "a broadcast flush waits for this core alone" \
	caught $stretch '/macro\tfinish_broadcast_tlbi/,/endm/ s/dsb\tish/dsb\tnsh/' tlbi
check "no DSB between the work and the end of the window" \
	caught $stretch '/accesses must be complete/d' instructions
check "a window touches the stack" \
	caught workloads/code_body.S 's/^\tadd\tx11, x11, x9/&; ldr xzr, [sp]/' instructions
check "new code runs with no IC IVAU" \
	caught workloads/code_body.S 's/ic\tivau, start/nop/' tlb

finish
