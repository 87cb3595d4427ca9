#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# What a node's low zone keeps free for devices is not taken for available memory.

# shellcheck source=selftests/lib/pmuk.sh
. "${0%/*}/lib/pmuk.sh"
need_pmu
in_lab || skip_all "needs a machine that does nothing else"
[ -d /sys/devices/system/node/node1 ] || skip_all "needs a second NUMA node"

NODE=/sys/devices/system/node/node0
RATIOS=/proc/sys/vm/lowmem_reserve_ratio
HUGE=$NODE/hugepages/hugepages-2048kB/nr_hugepages
[ -w $HUGE ] || skip_all "needs huge pages of 2 MiB"

free_mib() {
	awk '$3 == "MemFree:" { print int($4 / 1024) }' $NODE/meminfo
}

ratios=$(cat $RATIOS)
trap 'echo 0 >$HUGE; echo "$ratios" >$RATIOS' EXIT
echo 1 >$RATIOS
reserve=$(awk -F '[ (),]+' '$2 == "protection:" { print int($5 / 256); exit }' /proc/zoneinfo)
[ "$reserve" -ge 256 ] || skip_all "needs 4K pages, and a first node with two zones"

# Beside the reserve, this leaves 400 MiB. The request would fit, but is more than half of that.
echo $((($(free_mib) - reserve - 400) / 2)) >$HUGE
fact "a node gives at most half of what is free beside its reserve" \
	"cache_load cpu=0 bytes=240m spacing=1m iterations=1 repeats=1 events=INST_RETIRED" \
	"memory.remote_bytes=$(((240 - ($(free_mib) - reserve) / 2 - 2) << 20))..$((240 << 20))"

finish
