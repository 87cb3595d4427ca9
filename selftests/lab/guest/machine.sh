# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash disable=SC2154
# What the first process does in any machine of the lab.

STATUS=/dev/vport0p5

# report finished STATUS | report failed REASON: the host takes silence for a crash.
report() {
	echo "$*" >$STATUS
	poweroff -nf
}

set_up() {
	/bin/busybox --install -s
	mount -t proc proc /proc
	mount -t sysfs sysfs /sys
	mount -t devtmpfs devtmpfs /dev
	mount -t debugfs debugfs /sys/kernel/debug
	[ ! -d /sys/kernel/security ] || mount -t securityfs securityfs /sys/kernel/security
	mkdir /dev/pts /dev/shm
	mount -t devpts devpts /dev/pts
	mount -t tmpfs tmpfs /tmp
	ln -s /proc/self/fd /dev/fd
	ln -s fd/0 /dev/stdin
	ln -s fd/1 /dev/stdout
	ln -s fd/2 /dev/stderr
	date -s "@$now" >/dev/null
}

# The ports appear a moment after their driver. Giving up ends init, and so the machine.
find_ports() {
	[ -e /sys/bus/pci/drivers/virtio-pci ] || modprobe virtio_pci
	[ -e /sys/class/virtio-ports ] || modprobe virtio_console
	for _ in $(seq 1000); do
		[ -e $STATUS ] && return
		usleep 1000
	done
	exit 1
}
