#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# All the kselftests, on the kernels and cores that make test only samples.

# shellcheck source=selftests/lib/suite.sh
. selftests/lib/suite.sh

all="$MAIN_TESTS perf limits"

guest "$all" --kernel 6.12 --cpu neoverse-v1 --append kpti=1
guest "$all" --kernel 6.12-16k --cpu neoverse-n2 --vhe
guest "$all cpus" --kernel 6.12-rt --smp 2
# Under the MIDR of "max", nothing vouches for a zero of an implementation-defined event.
guest "$all" --kernel 6.1 --cpu max --model midr=0x410fd490
guest "$all" --cpu cortex-a72
guest "$all cpus" --smp 8 --vhe
guest "$all" --no-model --kernel 6.1 --vhe
guest "$all" --no-model --cpu neoverse-n1,pmu=off
guest "leaks" --no-model --kernel 6.1 --append slub_debug=FZP
# The first node reaches above 4 GiB, and so has two zones.
guest "numa_reserve" --no-model --nodes 2 --memory 7000
guest "quirks" --model counters=0
guest "quirks" --model scale_event=0x34,scale=2
# The nearest thing to a server: no count is exact, so only what the architecture guarantees can fail.
guest "$all quirks" --model policy=random,noise=2
guest "$all" --model pmu_traps=8,cache_ids=hidden,cache_hash=on

finish
