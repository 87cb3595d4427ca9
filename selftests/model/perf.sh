#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Linux's drivers and the real perf count and sample known patterns on the CPU model.
# Needs the default geometry, and counters=31 so that one run counts everything.

# shellcheck source=selftests/lib/ktap.sh
. "${0%/*}/../lib/ktap.sh"
PATH=${0%/*}/../bin:$PATH

# The timer's interrupts displace entries and lines: a count may be off by 0.5 % of the
# pattern's accesses, and cycles by as many L2 hits.
SLACK=2000

# counts 'PATTERN COUNT' ROUNDS EVENT=COUNT...: that is what perf stat finds in user code, beyond
# a run of one round.
counts() {
	pattern=$1 rounds=$2 status=0
	shift 2
	events=$(echo "$*" | sed 's/=[0-9]*/:u/g; s/ /,/g')
	# shellcheck disable=SC2086
	perf stat -x ' ' -o short -e "$events" model_pattern $pattern 1 &&
		perf stat -x ' ' -o long -e "$events" model_pattern $pattern $((rounds + 1)) || return
	for claim; do
		event=${claim%=*} slack=$SLACK
		[ "$event" != cycles ] || slack=$((SLACK * 10))
		got=$(awk -v event="$event:u" '$2 == event { count = $1 - count } END { print count }' \
			short long)
		between "$got" $((${claim#*=} - slack)) $((${claim#*=} + slack)) "$event" || status=1
	done
	return "$status"
}

n=400000
check "loads from 4 pages hit every level, at 4 cycles a load" \
	counts "load 4" $((n / 4)) l1d_tlb=$n r4e=$n r4f=0 mem_access=$n l1d_tlb_refill=0 \
	dtlb_walk=0 l1d_cache=$n l1d_cache_refill=0 instructions=$((5 * n)) cycles=$((8 * n))
check "loads from 200 pages always miss the L1 TLB, and hit the L2 TLB" \
	counts "load 200" $((n / 200)) l1d_tlb_refill=$n r4c=$n r4d=0 l2d_tlb=$n r5e=$n \
	l2d_tlb_refill=0 dtlb_walk=0 l1i_tlb_refill=0
check "stores to 2000 pages always walk" \
	counts "store 2000" $((n / 2000)) l1d_tlb=$n r4f=$n r4d=$n r5f=$n r5d=$n r5c=0 r67=$n \
	l2d_tlb_refill=$n dtlb_walk=$n itlb_walk=0 l1d_cache_wb=$n
check "calls to 200 pages always miss the L1 I-TLB, and hit the L2 TLB" \
	counts "call 200" $((n / 200)) l1i_tlb_refill=$n l2d_tlb=$n itlb_walk=0 l1d_tlb=0 r79=$n
check "256 KiB of lines always miss L1D, and hit L2" \
	counts "lines 4096" 100 l1d_cache_refill=409600 l2d_cache=409600 l2d_cache_refill=0
check "8 MiB of lines always miss L2" \
	counts "lines 131072" 3 l2d_cache_refill=393216 ll_cache_miss_rd=393216

n=50000
check "each instruction of a mixed loop is counted as its kind" \
	counts "mix 1" $n instructions=$((42 * n)) r1b=$((42 * n)) r70=$((3 * n)) r71=$((2 * n)) \
	r73=$((9 * n)) r74=$((4 * n)) r75=$((5 * n)) r77=$((6 * n)) r8005=$((12 * n)) r7c=$n \
	r7d=$((2 * n)) r7e=$((3 * n)) r78=$((3 * n)) r79=$n r7a=$((2 * n)) r21=$((5 * n)) \
	r76=$((4 * n)) mem_access=$((5 * n))

advertised() {
	events=$(echo /sys/bus/event_source/devices/armv8*/events/*)
	contains "$events " /l1d_tlb_refill' ' /itlb_walk' ' /l2d_cache' ' /br_retired' ' &&
		! echo "$events" | grep -oE '/(stall|op_|br_mis|br_pred|l3d)[a-z_]*'
}
check "Linux sees the TLB and cache events, and no stall or prediction event" advertised

overflow_samples() {
	perf record -o data -q -B -N --no-bpf-event -e l1d_tlb:u -c 100000 \
		model_pattern load 4 250000 || return
	got=$(perf script -i data -F period | grep -c 100000)
	equal "$got" 10 samples
}
check "a million accesses give a sample for each 100,000" overflow_samples

# One instruction in four is the load, and each of them walks. The buffer of 16 KiB fills
# several times. Every load is 1 cycle, 40 for its walk, and 10 or 100 for its line.
spe_samples() {
	modprobe arm_spe_pmu &&
		perf record -o data -q -r 1 -B -N --no-bpf-event -m 16,8 -c 1024 \
			-e arm_spe_0/jitter=1,load_filter=1,store_filter=0,branch_filter=0/u \
			model_pattern load 2000 600 || return
	perf report -i data -D 2>/dev/null | awk '
		/Bad packet/ { bad++ }
		/ VA 0x/ { ours = $NF ~ /^0x100[0-7]..000$/ }
		/ LD GP-REG/ { load = 1 }
		/ EV .*L1D-REFILL.*TLB-REFILL/ { missed = 1 }
		/ LAT [0-9]+ TOT/ { latency = $(NF - 1) }
		/ DATA-SOURCE / { source = $NF }
		/ (TS [0-9]+|END) *$/ {
			samples += ours
			right += ours && load && missed &&
				(source == 8 && latency == 51 || source == 14 && latency == 141)
			ours = load = missed = latency = source = 0
		}
		END { print bad + 0, samples + 0, right + 0 }' >tally
	read -r bad samples right <tally
	expected=$((2000 * 600 * 2 / (2 * 1024 + 255)))
	equal "$bad" 0 "bad packets" && equal "$right" "$samples" "samples with the right details" &&
		between "$samples" $((expected * 9 / 10)) $((expected * 11 / 10)) samples &&
		between "$(awk '/arm_spe/ { print $2 }' /proc/interrupts)" 2 10 interrupts
}
check "SPE samples loads at its interval, with their addresses, misses and latencies" spe_samples

finish
