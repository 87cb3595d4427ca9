# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The part of the guest that comes from Debian: an arm64 tree, and an initramfs cut from it.

GUEST_PROGRAMS=(busybox jq make perf)
GUEST_LIBRARIES=(ld-linux-aarch64.so.1 libbpf.so.1 libdebuginfod.so.1 libdw.so.1 libelf.so.1
	libgcc_s.so.1 libjson-c.so.5 libm.so.6 libzstd.so.1)
LIBDIR=usr/lib/aarch64-linux-gnu

# guest_take TREE ROOT FILE: links FILE into ROOT, with the libraries that it needs.
guest_take() {
	local library

	[ ! -e "$2/$3" ] || return 0
	mkdir -p "$2/${3%/*}"
	ln -L "$1/$3" "$2/$3"
	for library in $(readelf -d "$1/$3" | sed -n 's/.*NEEDED.*\[\(.*\)\]/\1/p'); do
		guest_take "$1" "$2" "$LIBDIR/$library"
	done
}

guest_lay_out() {
	mkdir -p "$1"/{dev,etc,mnt,proc,root,run,share,sys,tmp,usr/sbin}
	ln -s usr/{bin,sbin,lib} "$1"
	ln -s aarch64-linux-gnu/ld-linux-aarch64.so.1 "$1/usr/lib"
	toolchain_configure "$1"
}

guest_make() {
	local tree=$1/tree root=$1/root file

	say "setting up the guest's programs"
	# shellcheck disable=SC2046
	apt_tree "$tree" "$SUITE" arm64 closure $(package_list guest)
	ln -sfT usr/lib "$tree/lib"
	for file in "${GUEST_PROGRAMS[@]/#/usr/bin/}" "${GUEST_LIBRARIES[@]/#/$LIBDIR/}"; do
		guest_take "$tree" "$root" "$file"
	done
	guest_lay_out "$root"
	archive "$root" >"$1/initramfs"
}

# guest_fetch: sets guest_dir, which holds tree/ and initramfs.
guest_fetch() {
	guest_dir=$PMUK_LAB/guests/$({
		package_list guest
		echo "${GUEST_PROGRAMS[*]} ${GUEST_LIBRARIES[*]}"
	} | digest)
	once "$guest_dir" guest_make
}
