#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The CPU model under other kernels: the oldest, whose drivers differ, and one with 16K pages.

cd "$(dirname "$0")/../../.." || exit
# shellcheck source=selftests/lib/ktap.sh
. selftests/lib/ktap.sh

lab() {
	selftests/lab/run --no-load --append nokaslr "$@"
}

nest "perf on Linux 6.1" lab --kernel 6.1 --model counters=31 -- /selftests/model/perf.sh
nest "exact counts on Linux 6.1" lab --kernel 6.1 -- /selftests/model/exact.sh
nest "exact counts with 16K pages" lab --kernel 6.12-16k --cpu max,pauth=off \
	-- /selftests/model/exact.sh 16k armv9

finish
