#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Samples times the mean interval, against what the PMU counted in the same windows.

# shellcheck source=selftests/lib/sample.sh
. "${0%/*}/lib/sample.sh"

has_spe || skip_all "$(ask '<caps' spe.reason)"

REPEATS=128

# agrees EVENT SAMPLES
agrees() {
	count=$(head -n 20 "$PMUK_DIR/samples" | sed -n "s/.*name=$1 .* count=\([0-9]*\).*/\1/p")
	estimate=$(($2 * mean_interval))
	count=$((${count:-0} * REPEATS))
	echo "$1: $2 samples stand for $estimate; the PMU counted $count"
	between "$2" 10000 "$MANY" samples &&
		between "$estimate" $((count * 95 / 100)) $((count * 105 / 100)) estimate
}

# 4,096 pages overflow any TLB of the model, and 16 fit.
accesses() {
	stream "dtlb_load cpu=$cpu pages=16 iterations=2048 repeats=$REPEATS period=256" &&
		agrees L1D_TLB "$samples" && between "$walks" 0 $((samples / 100)) walks
}

tlb_walks() {
	stream "dtlb_load cpu=$cpu pages=4096 iterations=8 flush=none repeats=$REPEATS period=256" &&
		agrees DTLB_WALK "$walks"
}

# On silicon, samples collide at this period, and the PMU counts speculative accesses too.
estimates() {
	if on_model; then
		check "$@"
	else
		note "$($2)"
		skip "$1" "the core decides"
	fi
}

estimates "samples give the count of accesses within 5 %" accesses
estimates "samples give the count of TLB walks within 5 %" tlb_walks
finish
