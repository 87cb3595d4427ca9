# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154,SC2034
# The full Debian guest: its disk, and how it boots. Works in $work.

DEBIAN_KERNEL=6.12
DEBIAN_PATH=/usr/lib/ccache:/usr/sbin:/usr/bin

debian_make_initramfs() {
	local root=$work/root release

	release=$(<"$kernel_dir/release")
	rm -rf "$root"
	mkdir -p "$root/usr/lib"
	guest_take "$guest_dir/tree" "$root" usr/bin/busybox
	guest_lay_out "$root"
	cp -r "$LAB/debian-guest" "$root/lab"
	ln -s lab/init "$root/init"
	kernel_take_modules "$kernel_dir/tree" "$root/usr/lib/modules/$release" virtio_{pci,blk,net}
	touch "$root/usr/lib/modules/$release"/modules.{order,builtin,builtin.modinfo}
	depmod -b "$root/usr" "$release"
	archive "$root" >"$work/initramfs"
	rm -rf "$root"
}

# debian_describe_machine STAGE: sets machine, the whole QEMU command. The network reaches nothing.
# Without the model it is the cheapest to emulate: no instruction count or pointer authentication.
debian_describe_machine() {
	local arguments="console=ttyAMA0 panic=-1 oops=panic loglevel=5 mitigations=off kpti=0"
	local cpu=neoverse-n1 smp=1 memory=2048 nodes=1 vhe=off command=()

	if $use_model; then
		boot_describe_machine
		machine+=(-dtb "$work/dtb" -plugin "$work/model.so,$model")
	else
		machine=(qemu-system-aarch64 -M 'virt,gic-version=3' -cpu cortex-a72
			-smp "${PMUK_GUEST_CPUS:-2}" -m "$memory" -nodefaults -display none -no-reboot)
	fi
	debian_make_initramfs
	machine+=(-kernel "$kernel_dir/Image" -initrd "$work/initramfs" -serial "file:$work/console"
		-append "$arguments stage=$1 now=$EPOCHSECONDS $append"
		-drive "file=$work/disk,format=raw,if=virtio,cache=unsafe"
		-netdev 'user,id=net,restrict=on,ipv6=off,hostfwd=tcp:127.0.0.1:0-:22'
		-device 'virtio-net-pci,netdev=net,romfile=')
}

# Fails unless the guest said that it finished, and the kernel had nothing to complain of.
debian_judge() {
	if grep -qaE "^\[[ 0-9.]+\].*($KERNEL_TROUBLE)" "$work/console"; then
		print_console
		die "the kernel warned or crashed"
	elif ! grep -qa '^lab: finished' "$work/console"; then
		print_console
		die "the guest stopped early"
	fi
}

# debian_add_settings ROOT: lets the lab's key in, and puts ccache before the compiler.
debian_add_settings() {
	ssh-keygen -q -t ed25519 -N '' -C '' -f "$work/key"
	ssh-keygen -q -t ed25519 -N '' -C '' -f "$1/etc/ssh/ssh_host_ed25519_key"
	echo "debian $(<"$1/etc/ssh/ssh_host_ed25519_key.pub")" >"$work/known_hosts"
	install -D "$work/key.pub" "$1/root/.ssh/authorized_keys"
	cat >"$1/etc/ssh/lab_config" <<-EOF
		HostKey /etc/ssh/ssh_host_ed25519_key
		AuthenticationMethods publickey
		LoginGraceTime 0
		SetEnv PATH=$DEBIAN_PATH LANG=C.UTF-8 DEBIAN_FRONTEND=noninteractive
		Subsystem sftp internal-sftp
	EOF
	echo "DPkg::Path \"$DEBIAN_PATH\";" >"$1/etc/apt/apt.conf.d/ccache"
	printf '%s\n' 'cache_dir = /var/cache/ccache' 'max_size = 200M' 'depend_mode = true' \
		'compiler_check = content' 'sloppiness = include_file_ctime,include_file_mtime,locale' \
		>"$1/etc/ccache.conf"
	echo force-unsafe-io >"$1/etc/dpkg/dpkg.cfg.d/lab"
	echo '/dev/vda / ext4 defaults 0 1' >"$1/etc/fstab"
	echo '127.0.0.1 localhost debian' >"$1/etc/hosts"
	mkdir -p "$1/var/cache/ccache"
}

# debian_make DIR: the disk of a Debian that is installed and configured, and the key to it.
debian_make() {
	local work=$1 use_model=false append='' release

	say "installing a Debian guest, which takes some minutes"
	release=$(<"$kernel_dir/release")
	# shellcheck disable=SC2046
	dpkg_unpack "$work/tree" $(package_list debian) linux-{image,headers}-"$release"
	debian_add_settings "$work/tree"
	mke2fs -q -t ext4 -d "$work/tree" "$work/disk" 3G >/dev/null
	rm -rf "$work/tree"
	debian_describe_machine configure
	timeout --foreground 3600 "${machine[@]}" </dev/null || say "QEMU failed"
	debian_judge
}

# debian_fetch: sets debian_dir.
debian_fetch() {
	kernel_select $DEBIAN_KERNEL
	kernel_fetch
	guest_fetch
	debian_dir=$PMUK_LAB/debian/$({
		package_list debian
		cat "$kernel_dir/release"
	} | digest)
	once "$debian_dir" debian_make
}
