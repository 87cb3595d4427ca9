#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Loading, using and unloading pmuk 100 times leaks nothing.

# shellcheck source=selftests/lib/pmuk.sh
. "${0%/*}/lib/pmuk.sh"
need_pmu
in_lab || skip_all "needs a machine that does nothing else"

# Each kind of memory and of ending.
use() {
	claims 'dtlb_chase repeats=1' '' 'itlb_call repeats=1 mapping=contiguous' '' \
		'itlb_smc repeats=1' '' 'cache_load bytes=1k repeats=1 l2=none' '' \
		'cache_load bytes=1k repeats=1 l1d=8k l1d_bytes=16k l1d_ways=2 l2_bytes=64k l2_ways=4' '' \
		'dtlb_load iterations=1000000 max_window_us=5' result.errno=E2BIG \
		'dtlb_load pages=0' result.errno=ERANGE '<results' '' '<caps' ''
}

# cycle TIMES
cycle() {
	for _ in $(seq "$1"); do
		use && rmmod pmuk && load_module pmuk || return
	done
}

# Prints "KIND AMOUNT" for the objects of each slab cache, and for other memory.
census() {
	sleep 6 # What waits for RCU, or for a timer, is freed by then.
	echo 3 >/proc/sys/vm/drop_caches
	for shrink in /sys/kernel/slab/*/shrink; do
		echo 1 >"$shrink"
	done 2>/dev/null
	echo 1 >/proc/sys/vm/stat_refresh
	awk 'FILENAME ~ /slabinfo/ && FNR > 2 { print $1, $2 }
		FILENAME ~ /vmallocinfo/ && !/unpurged/ { areas++ }
		/^Percpu:/ { print "percpu_pages", $2 / 4 }
		/^ *nr_free_pages/ || /^ *count:/ { free += $2 }
		/^nr_slab_/ { free += $2 }
		END { print "vmalloc_areas", areas; print "pages", -free }' \
		/proc/slabinfo /proc/vmallocinfo /proc/meminfo /proc/zoneinfo
}

# A leak of one object a cycle would show as 100.
leaks_nothing() {
	cycle 2 && before=$(census) && cycle 100 && after=$(census) || return
	contains "$after" kmalloc vmalloc_areas &&
		printf '%s\n' "$before" "$after" | awk '
			$1 in seen && $2 - seen[$1] >= 50 { print $1, "grew by", $2 - seen[$1]; bad = 1 }
			{ seen[$1] = $2 }
			END { exit bad }'
}
check "100 loads, runs and unloads leak no object, mapping or page" leaks_nothing

finish
