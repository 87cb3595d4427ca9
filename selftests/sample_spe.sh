#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# shellcheck disable=SC2086
# SPE's filters, and sharing the unit with the kernel's driver.

# shellcheck source=selftests/lib/sample.sh
. "${0%/*}/lib/sample.sh"

has_spe || skip_all "$(ask '<caps' spe.reason)"

# Each window loads 256 pages twice after a flush, so half of its accesses walk.
HALF_WALK="dtlb_load cpu=$cpu pages=256 iterations=2 flush=all repeats=101 period=256"

filters_events() {
	stream "$HALF_WALK" && between "$walks" $((samples / 4)) $((samples * 3 / 4)) walks &&
		stream "$HALF_WALK with=tlb_walk,retired" && between "$samples" 20 $MANY samples &&
		equal "$walks" "$samples" walks
}

filters_latency() {
	stream "$HALF_WALK" || return
	least=$((least_latency + 10))
	stream "$HALF_WALK min_latency=$least" && between "$samples" 1 $MANY samples &&
		between "$least_latency" $least 65535 latency
}

# With the driver's interrupt unmasked, the first full buffer would hang the CPU.
survives_full_buffer() {
	before=$(spe_interrupts)
	stream "system cpus=$cpu period=256 jitter=off" taskset -c "$cpu" $BUSY &&
		between "$full" 1 $MANY "full buffers" && equal "$faults" 0 faults &&
		equal "$(spe_interrupts)" "$before" interrupts
}

# This leaves the driver loaded.
survives_driver_arriving() {
	before=$(spe_interrupts)
	stream "system cpus=$cpu period=256 jitter=off" sh -c \
		"modprobe arm_spe_pmu && taskset -c $cpu $BUSY" && has_driver &&
		equal "$gaps $damaged $(spe_interrupts)" "1 0 $before" &&
		between "$samples" 5000 $MANY samples && between "$full" 1 $MANY "full buffers"
}

refuses_perf() {
	exec 3<>"$SAMPLE"
	echo "system cpus=$cpu period=1m" >&3 || return
	contains "$(spe_event "$cpu" 2>&1)" "busy" && contains "$(spe_event -1 2>&1)" "busy"
}

pins_driver() {
	exec 3<>"$SAMPLE"
	echo "system cpus=$cpu period=1m" >&3 && ! rmmod arm_spe_pmu 2>/dev/null && has_driver
}

yields_to_perf() {
	for target in "$cpu" -1; do
		spe_event "$target" sh -c "! echo system >$SAMPLE" 2>/dev/null >&2 &&
			claims '<samples' 'result.errno=EBUSY result.message~"perf is using SPE"' || return
	done
}

check "with= keeps the samples that have those events" filters_events
check "min_latency= keeps the slow samples" filters_latency
check "a full buffer is counted" survives_full_buffer
if can_load_driver; then
	trap 'rmmod arm_spe_pmu' EXIT
	check "sampling goes on while the driver is loaded" survives_driver_arriving
else
	skip "sampling goes on while the driver is loaded" "it is there already, or missing"
fi
check_if has_driver "no driver" "a full buffer does not interrupt the driver" survives_full_buffer
check_if has_driver "no driver" "while pmuk samples, perf gets EBUSY" refuses_perf
check_if has_driver "no driver" "while pmuk samples, the driver cannot be unloaded" pins_driver
check_if has_driver "no driver" "while perf samples, pmuk gets EBUSY" yields_to_perf
check_if has_driver "no driver" "afterwards perf gets its samples and interrupts" perf_works
finish
