#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# pmuk decode beside "perf report -D", on one perf.data. The target is 10 times as fast.
set -euo pipefail
# shellcheck source=selftests/lib/profiles.sh
. selftests/lib/profiles.sh

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
bench_perf_data "$work"

# best COMMAND...: the least CPU time of five runs, in milliseconds.
best() {
	local TIMEFORMAT='%3U %3S'

	for _ in 1 2 3 4 5; do
		{ time "$@" >/dev/null 2>&3; } 3>&2 2>&1 || exit
	done | awk '{ print int(($1 + $2) * 1000 + .5) }' | sort -n | sed -n 1p
}

"$PMUK" decode "$work/perf.data" | tail -n 1
peer=$(best perf report -D -i "$work/perf.data")
printf '%-20s %5d ms\n' 'perf report -D' "$peer"
status=0
for format in '' --tsv --csv --json; do
	ours=$(best "$PMUK" decode ${format:+"$format"} "$work/perf.data")
	printf '%-20s %5d ms, %d times as fast\n' "pmuk decode $format" "$ours" $((peer / ours))
	[ $((peer / ours)) -ge 10 ] || status=1
done
exit $status
