#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The keys that make the model unkind: policy=random, noise=10 and tlb_events=off.
# Needs a CPU with CCIDX, and l1i_kb=48.

# shellcheck source=selftests/lib/ktap.sh
. "${0%/*}/../lib/ktap.sh"
# shellcheck source=selftests/model/lib.sh
. "${0%/*}/lib.sh"

# sums PAGES EVENT LEAST MOST: of 20 windows of warm loads.
sums() {
	sum=0
	for _ in $(seq 20); do
		probe pages "$1" nothing load 0 "$2" || return
		sum=$((sum + count))
	done
	between "$sum" "$3" "$4"
}

hidden() {
	! echo /sys/bus/event_source/devices/armv8*/events/* | grep -o '[a-z0-9]*_*tlb[a-z_]*' &&
		counts pages 8 vmalle1 load 0 L1D_TLB=0 DTLB_WALK=0
}

check "TLB events are neither advertised nor counted" hidden
check "noise adds its share of cache accesses" sums 40 $L1D_CACHE $((800 + 50)) $((800 + 110))
check "and no instruction or load" counts pages 40 nothing load 0 INSTRUCTIONS=209 MEM_ACCESS=40

# A window of 50 loads is 259 instructions and 150 cycles of L1 hits. Under LRU each load would
# add 5 cycles more.
check "under random replacement, 50 pages on 48 entries miss sometimes, not always" \
	sums 50 $CYCLES $((20 * (409 + 2 * 5))) $((20 * (409 + 30 * 5)))

# 48K fits 6 ways of 128 sets.
check "with CCIDX, CCSIDR has the sets from bit 32" \
	equal "$(cut -d ' ' -f 2 $PROBE/registers)" 0x7f0000002a

finish
