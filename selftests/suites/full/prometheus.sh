#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# "pmuk run --prometheus", as Prometheus's own checker reads it.

command -v promtool >/dev/null || exec selftests/lab/enter --with promtool "$0"
# shellcheck source=selftests/lab/lib/check.sh
. selftests/lab/lib/check.sh

lab --smp 2 --share "$tmp" -- 'cd /share
	pmuk run dtlb_store cpu=all events=dtlb,itlb,r3ff --prometheus cores.prom &&
	! pmuk run "no\"such\\" --prometheus failed.prom'
check "a run and a refusal each leave a file" ended 0

accepts() {
	[ -s "$1" ] && promtool check metrics <"$1"
}

check "promtool accepts the counts of two CPUs" accepts "$tmp/cores.prom"
check "promtool accepts a failure, with a quote and a backslash in its request" accepts "$tmp/failed.prom"
finish
