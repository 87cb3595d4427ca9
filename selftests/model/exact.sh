#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Exact counts on the CPU model's default geometry, from a module that programs the PMU by hand.
# usage: exact.sh [FEATURE]...
# vhe: the kernel is at EL2. armv9: the CPU has 64-bit counters, and the range, OS and nXS TLBIs.
# contiguous: vmalloc_huge() maps contiguous runs. 16k: the page size.

# shellcheck source=selftests/lib/ktap.sh
. "${0%/*}/../lib/ktap.sh"
# shellcheck source=selftests/model/lib.sh
. "${0%/*}/lib.sh"

features=" $* "
has() {
	[ "${features#* "$1" }" != "$features" ]
}

granule=1 other_granule=2
! has 16k || granule=2 other_granule=1

# The window has 6 instructions, and the work 1, or 4 and 5 for each page.
check "an empty window counts its own instructions, and no access" \
	counts pages 1 nothing nothing 0 INSTRUCTIONS=7 CYCLES=7 MEM_ACCESS=0
check "48 pages fit the L1 TLB" \
	counts pages 48 nothing load 0 L1D_TLB=48 L1D_TLB_REFILL=0 INSTRUCTIONS=249
check "49 pages miss it every time, and hit the L2 TLB" \
	counts pages 49 nothing load 0 L1D_TLB_REFILL=49 DTLB_WALK=0 CYCLES=$((254 + 49 * 8))
check "after a flush each page walks" \
	counts pages 8 vmalle1 store 0 DTLB_WALK=8 ITLB_WALK=0 CYCLES=$((49 + 8 * 43))
check "a flush in the window makes the code's own page walk" \
	counts pages 1 nothing vmalle1 0 ITLB_WALK=1 DTLB_WALK=0 CYCLES=$((10 + 400 + 40))
check "a pair is one access" counts pages 8 nothing load_pair 0 MEM_ACCESS=8 L1D_TLB=8
check "a load across two lines is two accesses and one translation" \
	counts pages 8 nothing straddle 0 MEM_ACCESS=16 L1D_CACHE=16 L1D_TLB=8
check "DC ZVA is a store" counts pages 8 vmalle1 zero 0 0x67=8 0x4d=8
has 16k || check "a block takes one entry" counts block 64 vmalle1 load 0 DTLB_WALK=1
if has contiguous; then
	check "a contiguous run of 16 pages takes one entry" \
		counts contiguous 63 vmalle1 load 0 DTLB_WALK=4
fi

# flushes MEMORY TLBI BITS PAGES: of 8 warm pages, that TLBI removes so many.
flushes() {
	work=load
	[ "$1" != user ] || work=load_user
	counts "$1" 8 "$2" "$work" "$3" L1D_TLB_REFILL="$4" DTLB_WALK="$4"
}

for tlbi in vae1 vale1 vaae1 vaale1is; do
	check "$tlbi removes one page" flushes pages $tlbi 0 1
done
check "a TLBI of another address removes nothing" flushes pages vaae1 '1<<20' 0
check "a right level hint removes the page" flushes pages vaae1 "$granule<<46|3<<44" 1
check "a hint of another level removes nothing" flushes pages vaae1 "$granule<<46|2<<44" 0
check "a hint of another granule removes nothing" flushes pages vaae1 "$other_granule<<46|3<<44" 0
check "vae1 removes a global page under any ASID" flushes pages vae1 '1<<48' 1
check "aside1 spares global pages" flushes pages aside1 0 0
check "vae1 removes a task's page under its ASID" flushes user vae1 0 1
check "vae1 spares it under another" flushes user vae1 '2<<48' 0
check "vaae1 removes it under any" flushes user vaae1 '2<<48' 1
check "aside1 removes all a task's pages" flushes user aside1 0 8
check "aside1 spares another task's" flushes user aside1 '2<<48' 0
check "a broadcast TLBI costs 100 cycles more than its 20" \
	counts pages 1 nothing vaale1is 0 CYCLES=$((10 + 20 + 100))
if has armv9; then
	check "the OS form removes one page" flushes pages vaae1os 0 1
	check "the nXS form removes one page" flushes pages vaae1nxs 0 1
	check "a range of 2 pages removes 2" flushes pages rvaae1 "$granule<<46" 2
	check "a range of 6 pages removes 6" flushes pages rvale1is "$granule<<46|2<<39" 6
	check "a scaled range of 64 pages removes all" flushes pages rvaae1 "$granule<<46|1<<44" 8
	check "a range of another level removes nothing" flushes pages rvaae1 "$granule<<46|2<<37" 0
fi

check "lines that were cleaned and invalidated come from memory" \
	counts pages 8 civac load 0 L1D_REFILL=8 L2_REFILL=8 BUS_ACCESS=8 CYCLES=$((49 + 800))
check "lines that were only cleaned stay" counts pages 8 cvac store 0 L1D_REFILL=0 L1D_WB=0
check "maintenance is no access" counts pages 8 vmalle1 cvac 0 MEM_ACCESS=0 L1D_TLB=0
check "IC IALLU makes the work's line come from L2" \
	counts pages 1 iallu nothing 0 L1I_REFILL=1 L2_REFILL=0
check "non-cacheable memory bypasses the caches" \
	counts uncached 8 nothing load 0 MEM_ACCESS=8 L1D_CACHE=0 BUS_ACCESS=8 CYCLES=$((49 + 1200))

# shows 'COUNT CHAINED CYCLES OVERFLOWS' TYPE [START [PMCR]]: that is what 8 warm loads leave.
shows() {
	wanted=$1
	shift
	probe pages 8 nothing load 0 "$@" && equal "$count $chained $cycles $overflows" "$wanted"
}

if has vhe; then
	check "at EL2 nothing counts without NSH" shows "0 0 0 0" $L1D_TLB
	check "at EL2 the P and U bits do not matter" \
		shows "8 0 73 0" "L1D_TLB | EL2_TOO | NOT_EL1 | NOT_EL0"
else
	check "P excludes EL1" shows "0 0 0 0" "L1D_TLB | NOT_EL1 | EL2_TOO"
	check "U does not" shows "8 0 73 0" "L1D_TLB | NOT_EL0"
fi
type="L1D_TLB | EL2_TOO"
check "a counter that reaches its top does not overflow" shows "4294967295 0 73 0" "$type" 0xfffffff7
if has armv9; then
	check "a 64-bit counter overflows at 32 bits without LP" \
		shows "4294967299 1 73 1" "$type" 0xfffffffb
	check "with LP it does not" shows "4294967299 0 73 0" "$type" 0xfffffffb 0x80
else
	check "a 32-bit counter wraps, sets its flag and carries into the chained one" \
		shows "3 1 73 1" "$type" 0xfffffffb
fi
check "an event that the model lacks counts nothing" shows "0 0 73 0" "0x23 | EL2_TOO"
check "PMSWINC counts" counts pages 1 nothing increment 0 SW_INCR=1

finish
