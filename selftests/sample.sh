#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# shellcheck disable=SC2086
# The "sample" and "samples" files, with either source.

# shellcheck source=selftests/lib/sample.sh
. "${0%/*}/lib/sample.sh"

WORKLOAD="dtlb_store cpu=$cpu pages=4 iterations=8000"

# sample REQUEST: prints what its descriptor gives.
sample() {
	{ echo "$1" >&4 && cat <&4; } 4<>"$SAMPLE"
}

# A workload's pages are 5 apart, and it touches the start of a line in each.
samples_workload() {
	text=$(sample "$WORKLOAD source=$1 period=$(($2 * 4))") || return
	equal "$(cat "$PMUK_DIR/samples")" "$text" samples &&
		contains "$text" "status=ok workload=dtlb_store" "machine=" "setup  source=$1 " \
			" sym=pmuk_" "op=store" "region=registered object=pmuk_arena offset=" \
			"summary source=$1 samples=$(grep -c '^sample ' "$PMUK_DIR/samples") " || return
	echo "$text" | sed -n 's/.*object=pmuk_arena offset=\([^ ]*\).*/\1/p' | while read -r offset; do
		[ $((offset / page_size % 5 + offset % 64)) -eq 0 ] || equal "$offset" touched || exit
	done
}

auto_chooses() {
	stream "$WORKLOAD repeats=1" || return
	if has_spe; then equal "$source" spe; else equal "$source" interrupt; fi
}

filters_ops() {
	for op in load store; do
		request="dtlb_$op cpu=$cpu pages=4 iterations=8000 source=$1 period=$2"
		stream "$request ops=$op" && between "$in_arena" 5 $MANY "${op}s" &&
			equal "$((loads * stores))" 0 "loads times stores" &&
			stream "$request ops=$(echo loadstore | sed "s/$op//")" &&
			equal "$in_arena" 0 "other accesses" || return
	done
}

ends_in_time() {
	stream "system cpus=$cpu source=$1 duration_ms=20" && equal "$stopped" 0 &&
		between "$duration_ms" 20 $MANY && claims '<samples' "summary.end=done summary.samples=$samples"
}

closing_shows_nothing() {
	echo "$WORKLOAD repeats=1" >"$SAMPLE" && echo system >"$SAMPLE" &&
		claims '<samples' result.workload=dtlb_store
}

# The model interrupts only at a branch's target. In some kernels clear_user() has no access there.
knows_busy_system() {
	stream "system cpus=$cpu source=$1 period=$2" taskset -c "$cpu" sh -c \
		"exec >/dev/null; ls -l /proc/self/ /dev; cat /proc/stat /proc/self/maps | wc; $BUSY
		for file in /dev/zero /proc/self/exe; do
			dd if=\$file of=/dev/null bs=4k count=1000 status=none
		done" || return
	echo "$unknown of $samples unknown; the oldest tag took $most_age_us us"
	equal "$stopped" 1 && between "$samples" 200 $MANY samples &&
		between "$unknown" 0 $((samples / 100)) unknown && between "$regions" 6 9 regions &&
		between "$in_user" 1 $MANY "in user space" &&
		equal "$((most_age_us > 10000))" "$((late > 0))" late
}

knows_it_in_time() {
	knows_busy_system "$@" && equal "$late" 0 late
}

# 4 KiB hold 51 samples.
counts_loss() {
	stream "system cpus=$cpu source=$1 period=$2 buffer=4k" taskset -c "$cpu" $BUSY &&
		equal "$samples" 51 && between "$lost" 1 $MANY lost
}

# Under emulated KVM a tick outlasts the shortest period, and leaves the workload no time.
timer_ticks() {
	stream "$WORKLOAD repeats=101 trigger=timer period=50000" &&
		equal "$source $unit" "interrupt 2" && between "$in_arena" 5 $MANY
}

rounds_periods() {
	stream "empty source=interrupt period=1 jitter=off" &&
		equal "$period $mean_interval" "10000 10000"
}

rounds_spe_periods() {
	stream "empty period=1000 jitter=off" && equal "$period $mean_interval" "1024 1024"
}

chooses_period() {
	for key in '' period=auto; do
		stream "system cpus=$cpu source=$1 duration_ms=1 $key" && equal "$period" "$2" &&
			claims '<samples' "summary.period=$2 setup.period=$2" || return
	done
}

keeps_to_max_time() {
	stream "system cpus=$cpu max_time_ms=20" && equal "$stopped" 0 &&
		between "$duration_ms" 20 $MANY && stream "system cpus=$cpu duration_ms=5 max_time_ms=5" &&
		stream "system cpus=$cpu duration_ms=3600000" true
}

drops_unread() {
	exec 3<>"$SAMPLE"
	echo "system cpus=$cpu source=interrupt period=$INTERRUPT_PERIOD" >&3 &&
		taskset -c "$cpu" $BUSY && echo stop >&3 && echo drop_unread >&3 || return
	text=$(cat <&3)
	lost=${text##* lost=}
	lost=${lost%% *}
	between "$lost" 1 $MANY lost && equal "$(echo "$text" | grep -c '^sample ')" 0 samples &&
		contains "$text" "cpu=$cpu samples=0 lost=$lost" "summary source=interrupt samples=0 "
}

names_init_task() {
	stream empty && equal "$(grep -m 1 ' init_task$' /proc/kallsyms)" "$init_task D init_task"
}

has_data_symbols() {
	claims '<caps' symbols.status=on >/dev/null
}

excludes_second_user() {
	exec 3<>"$SAMPLE"
	echo "system cpus=$cpu period=1m" >&3 || return
	refused EBUSY "already sampling CPU $cpu" "system source=interrupt" &&
		refused EBUSY "already sampling" "$WORKLOAD" && ! echo system 2>/dev/null >&3 &&
		echo STOP >&3 && contains "$(cat <&3)" workload=system end=stopped &&
		echo "$WORKLOAD repeats=1" >&3 && contains "$(cat <&3)" workload=dtlb_store end=done
}

survives_killed_reader() {
	exec 3<>"$SAMPLE"
	echo "system cpus=$cpu source=$1 period=1m" >&3 || return
	cat <&3 >/dev/null &
	exec 3>&-
	sleep 0.01
	kill -9 $!
	wait $! 2>/dev/null
	equal $? 137 status && stream "$WORKLOAD source=$1 period=$2" &&
		between "$in_arena" 1 $MANY
}

refuses_all() {
	while IFS='|' read -r errno part request; do
		refused "$errno" "$part" "$request" || return
	done <<END
EINVAL|no_such|no_such
EINVAL|source=x|system source=x
EINVAL|period|system perod=4096
EINVAL|duration_ms|dtlb_store duration_ms=5
EINVAL|pages|system pages=8
ERANGE|period=0|system period=0
ERANGE|duration_ms=0|system duration_ms=0
ERANGE|buffer=1|system buffer=1
ERANGE|pages=0|dtlb_store pages=0
EINVAL|'branch' is not one of load, store|system ops=load,branch
EINVAL|'' is not one of|system ops=load,
EINVAL|tlb_walk|system with=tlb
EINVAL|need source=spe|system source=interrupt min_latency=5
EINVAL|need source=spe|system source=interrupt with=tlb_walk
EINVAL|needs source=interrupt|system source=spe trigger=timer
EINVAL|a list such as|system cpus=1-0
ENODEV|choose from|system cpus=99999
EINVAL|no keys|stop now=1
EINVAL|auto or|system period=often
EINVAL|ambiguous|system duration_ms=1m
E2BIG|cause=request_too_long|system duration_ms=2000 max_time_ms=1999
END
}

check "a bad request is refused with its cause" refuses_all
check "source=auto takes SPE where it can" auto_chooses
check "interrupt: a period is rounded up to one that the source has" rounds_periods
check_if has_spe "no SPE" "spe: a period is rounded up to one that the source has" rounds_spe_periods
check "interrupt: one CPU's period is 100,000 by default" chooses_period interrupt 100000
check_if has_spe "no SPE" "spe: one CPU's period is 4,096 by default" chooses_period spe 4096
check "max_time_ms= ends sampling, and is no limit unless it is given" keeps_to_max_time
check "drop_unread counts what it drops as lost" drops_unread
check "trigger=timer needs no PMU" timer_ticks
check "a request that its descriptor ends is not shown in samples" closing_shows_nothing
check "a CPU has one sampler, and a descriptor one request, at a time" excludes_second_user
check_if has_data_symbols "no data symbols" "the stream has the address of init_task" names_init_task
for_sources "a workload's samples are of the lines that it touches" samples_workload
for_sources "ops= keeps loads or stores" filters_ops
for_sources "a timed request ends by itself, and samples shows it" ends_in_time
if has_kasan; then
	skip "99 % of a busy system's samples have a region" "KASAN's shadow memory has none"
elif time_is_exact; then
	for_sources "99 % of a busy system's samples have a region, within 10 ms" knows_it_in_time
else
	for_sources "99 % of a busy system's samples have a region" knows_busy_system
	skip "they have it within 10 ms" "needs exact time"
fi
for_sources "a slow reader loses samples, which are counted" counts_loss
for_sources "a killed reader leaves the CPU free" survives_killed_reader
finish
