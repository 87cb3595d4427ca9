#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The debug kernel runs pmuk cleanly, and each of its checkers can fail a run.

# shellcheck source=selftests/lab/lib/check.sh
. selftests/lab/lib/check.sh

lab --kernel debug -- 'cd /sys/kernel/debug
	echo dtlb_store >pmuk/run && cat pmuk/results
	ls -d failslab fail_page_alloc /proc/self/fail-nth
	modprobe arm_spe_pmu && ls /sys/bus/event_source/devices
	dmesg | grep Pseudo-NMI
	grep Features /proc/cpuinfo'
check "a request draws no report" ended 0
check "it matches its expectation with 64K pages" \
	contains "$out" "workload=dtlb_store verdict=match" page_size=65536
check "the kernel has fault injection, SPE and pseudo-NMI" \
	contains "$out" failslab fail_page_alloc fail-nth arm_spe_0 "Pseudo-NMIs enabled"
check "the timer's event stream is on, to wake a CPU that waits for a lock" contains "$out" evtstrm

# caught FAULT REPORT...
caught() {
	lab --kernel debug --no-model --append kpti=0 -- modprobe lab_warn fault="$1"
	ended 125 "${@:2}"
}

check "KASAN fails the run" caught overrun "KASAN: slab-out-of-bounds"
check "UBSAN fails the run" caught shift "UBSAN: shift-out-of-bounds"
check "lockdep fails the run" caught deadlock "circular locking dependency"
check "sleeping in atomic context fails the run" caught sleep "sleeping function called"
check "a leak fails the run" caught leak "unreferenced object" "the kernel leaked"

finish
