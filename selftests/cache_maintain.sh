#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The cache_maintain workload: what each operation does to clean and to dirty lines.

# shellcheck source=selftests/lib/pmuk.sh
. "${0%/*}/lib/pmuk.sh"
need_pmu

WB=L1D_CACHE_WB_CLEAN INVAL=L1D_CACHE_INVAL
maintain='cache_maintain repeats=3 bytes=8k'
match=result.verdict=match

taken="$INVAL=128 $match" left="$INVAL=0/0..160"
# AmpereOne has an erratum for this event. It gets no verdict, and only the model counts it rightly.
if grep -q 'c0.fac[34].$' "/sys/devices/system/cpu/cpu$cpu/regs/identification/midr_el1"; then
	taken="$INVAL.erratum~AC0 result.verdict=none"
	if on_model; then taken="$taken $INVAL=128"; else left=$taken; fi
fi
finding "invalidating takes each line out of the L1D, and cleaning does not" \
	"$maintain events=$INVAL op=invalidate state=clean" "$taken" \
	"$maintain events=$INVAL op=invalidate state=dirty" "$taken" \
	"$maintain events=$INVAL op=clean_invalidate" "$taken" \
	"$maintain events=$INVAL op=clean" "$left"

set --
for op in clean clean_invalidate; do
	set -- "$@" "$maintain events=BUS_ACCESS_WR op=$op" "BUS_ACCESS_WR=128/112..1280 $match"
done
finding "cleaning sends each dirty line out of the core" "$@"

finding "only dirty lines are written back, and invalidating need not write even those" \
	"$maintain events=$WB op=clean state=dirty" "$WB=128 $match" \
	"$maintain events=$WB op=clean state=clean" "$WB=0 $match" \
	"$maintain events=$WB op=clean_invalidate state=clean" "$WB=0 $match" \
	"$maintain events=$WB op=invalidate state=dirty" "$WB=0/0..160"

finding "the window holds four instructions a line and a barrier, and no access" \
	"$maintain events=INST_RETIRED,DSB_SPEC,MEM_ACCESS_RD" \
	"INST_RETIRED=513 DSB_SPEC=1 MEM_ACCESS_RD=0 $match"

fact "a part of a line, or more than a window can hold, is refused" \
	'cache_maintain bytes=1000' 'result.errno=EINVAL result.message~"line size"' \
	'cache_maintain bytes=4m max_window_us=50' \
	'result.errno=E2BIG result.message~"bytes=4194304 would"'

finish
