#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# A buffer of samples takes no memory at first, and yet counts against what is available.

# shellcheck source=selftests/lib/sample.sh
. "${0%/*}/lib/sample.sh"
in_lab || skip_all "needs a machine that does nothing else"
available=$(awk '$1 == "MemAvailable:" { print $2 }' /proc/meminfo)
[ "$available" -le $((600 * 1024)) ] || skip_all "needs a machine that one request can fill"

sampling="system cpus=$cpu period=1m buffer=$((available * 2 / 5))k"
workload="cache_load cpu=$cpu bytes=$((available * 2 / 5 / 1024))m spacing=1m iterations=1"
workload="$workload repeats=1 events=INST_RETIRED"

# Each of these requests wants two fifths, so it fits alone.
buffers_share() {
	exec 3<>"$SAMPLE" && echo "$sampling" >&3 && refused ENOMEM "more than half" "$sampling" &&
		exec 3>&- && echo "$sampling" >"$SAMPLE"
}

buffer_comes_first() {
	exec 3<>"$SAMPLE" && echo "$sampling" >&3 &&
		claims "$workload" 'result.errno=ENOMEM result.message~"more than half"' &&
		exec 3>&- && claims "$workload" result.status=ok
}

check "a buffer of more than half is refused" \
	refused ENOMEM "more than half" "system buffer=$((available * 3 / 5))k"
check "buffers share that half" buffers_share
check "test memory leaves half of what the buffers will leave" buffer_comes_first

finish
