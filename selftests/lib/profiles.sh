# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2034
# The workloads that the report is judged on, as scripts for the lab's guest, and how to judge it.

unset DEBUGINFOD_URLS

# Folders, links, permissions, archives and sysfs.
FILES_WORKLOAD='mkdir -p /tmp/files && cd /tmp/files && for i in 1 2 3 4 5 6; do
	mkdir -p a/b/c a/d copy
	for n in $(seq 40); do echo $n >a/b/c/$n; done
	ln -s b/c a/link; ln a/b/c/* a/d; chmod -R go-r a
	tar -c a | tar -x -C copy; grep -r 7 copy; du -s .; mv copy/a/d copy/e
	find /sys/devices/system -type f | head -n 150 | xargs stat
	rm -r a copy
done >/dev/null'

# TCP and ICMP over the loopback device, signals and context switches.
SOCKETS_WORKLOAD='ip link set lo up; httpd -p 127.0.0.1:8080 -h /etc; for i in $(seq 12); do
	for n in 1 2 3; do wget -q -O - http://127.0.0.1:8080/passwd & done; wait
	ping -q -A -c 20 127.0.0.1; netstat -ant
	sleep 9 & kill $!; yes | head -n 20000 | dd bs=64 status=none
done >/dev/null 2>&1; kill $(pidof httpd)'

SHARED_PERF_DATA=../shared/lab/mixed.perf.data.xz
SHARED_BUILD_ID=b114001d8228c02ea1c3170732da3a7b611ce811

# write_workloads FOLDER: as FOLDER/files.sh and FOLDER/sockets.sh.
write_workloads() {
	echo "$FILES_WORKLOAD" >"$1/files.sh"
	echo "$SOCKETS_WORKLOAD" >"$1/sockets.sh"
}

# has_shared_perf_data [VMLINUX]: whether that recording is at hand, and is of this kernel.
has_shared_perf_data() {
	[ -e $SHARED_PERF_DATA ] && { [ $# -eq 0 ] || [[ $(readelf -n "$1") == *$SHARED_BUILD_ID* ]]; }
}

# bench_perf_data FOLDER [VMLINUX]: makes FOLDER/perf.data, of some 50,000 samples.
bench_perf_data() {
	if has_shared_perf_data "${@:2}"; then
		xz -dc $SHARED_PERF_DATA >"$1/perf.data"
		return
	fi
	write_workloads "$1"
	selftests/lab/run --share "$1" -- 'modprobe arm_spe_pmu; cd /share
		perf record -q -e arm_spe_0/jitter=1,load_filter=1,store_filter=1/k -c 1024 \
			-m 256,4096 -o perf.data sh -c "sh files.sh; sh sockets.sh"'
}

# coverage JSON: one line on a report's statistics.
coverage() {
	jq -r 'def share(part; whole): "\(part * 1000 / whole | floor / 10) % of \(whole)";
		.stats | "typed \(share(.samples_typed; .samples)) samples and " +
		"\(share(.instructions_typed; .instructions)) instructions; " +
		"\(.samples_by_tag) more by address; agreed \(.agreed) of \(.checked)"' "$1"
}
