#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck disable=SC2016
# The sampler on every kernel, at both exception levels, and with the allocator set up otherwise.

# shellcheck source=selftests/lib/sample_suite.sh
. selftests/lib/sample_suite.sh

ALL='sample.sh sample_tags.sh sample_spe.sh sample_accuracy.sh'

for kernel in 6.1 6.12 latest; do
	kselftests "$ALL" --kernel $kernel
	kselftests "$ALL sample_hotplug.sh" --kernel $kernel --vhe --smp 2
done
kselftests "$ALL" --kernel 6.12-16k
kselftests "$ALL sample_hotplug.sh" --kernel 6.12-rt --smp 2
kselftests record.sh
kselftests 'sample.sh sample_tags.sh' --kvm
for arguments in slab_nomerge slub_debug=FZPU kfence.sample_interval=1 percpu_alloc=page; do
	kselftests sample_tags.sh --smp 2 --append $arguments
done

# The driver is there before pmuk, as when it is built in, and its user is the real perf.
lab --no-load -- 'modprobe arm_spe_pmu; modprobe pmuk; cd /sys/kernel/debug/pmuk
	record="perf record -e arm_spe_0/jitter=1/k -c 4096 -o /tmp/perf.data"
	exec 3<>sample; echo system period=1m >&3; $record true 2>&1; exec 3>&-
	$record sh -c "echo system >sample; cat results" 2>/dev/null
	perf report -D -i /tmp/perf.data | grep -m 1 -o " PC 0x"'
check "perf record is refused while pmuk samples" contains "$out" busy
check "pmuk is refused while perf records" contains "$out" errno=EBUSY
check "perf records as before" contains "$out" " PC 0x"
finish
