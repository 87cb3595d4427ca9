# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The toolchain: a Debian tree whose /usr and /etc cover the machine's own in a private mount
# namespace. Every other path means the same inside and outside. PMUK_TOOLCHAIN is set inside.

# outside COMMAND...: runs COMMAND with the machine's own /usr and /etc.
outside() {
	if [ -z "${PMUK_TOOLCHAIN:-}" ]; then
		"$@"
	else
		unshare --mount sh -c 'umount -nl /etc /usr && exec env -u PMUK_TOOLCHAIN "$@"' sh "$@"
	fi
}

# Makes the few files that the packages' maintainer scripts would have made.
toolchain_configure() {
	local link

	for link in awk=mawk cc=gcc which=which.debianutils pager=more; do
		[ ! -e "$1/usr/bin/${link#*=}" ] || ln -sf "${link#*=}" "$1/usr/bin/${link%=*}"
	done
	printf '%s\n' root:x:0:0::/root:/bin/sh nobody:x:65534:65534::/:/bin/false >"$1/etc/passwd"
	printf '%s\n' root:x:0: nogroup:x:65534: >"$1/etc/group"
	echo '127.0.0.1 localhost' >"$1/etc/hosts"
}

toolchain_make() {
	local dir=${*: -1}

	say "setting up a toolchain in ${dir%.draft}"
	apt_tree "$dir" "$SUITE" "$(dpkg --print-architecture)" closure "${@:1:$#-1}"
	toolchain_configure "$dir"
}

# namespace_options: how unshare can give this user a mount namespace.
namespace_options() {
	local options

	for options in --mount '--map-root-user --mount'; do
		# shellcheck disable=SC2086
		unshare $options true 2>/dev/null && echo "$options" && return
	done
	die "cannot make a mount namespace. Run as root, or allow user namespaces with
     'sysctl kernel.unprivileged_userns_clone=1 user.max_user_namespaces=10000'.
     A container must be allowed to call unshare and mount."
}

toolchain_check_paths() {
	local path

	[ -L /bin ] || die "the lab needs a merged /usr, as in Debian 12 and later"
	for path in "$TOP" "$PMUK_LAB"; do
		case $path in
		/usr/* | /etc/*) die "the toolchain would hide $path: move it out of /usr and /etc" ;;
		*[!A-Za-z0-9/._+@-]*)
			die "the kernel cannot build in '$path': use letters, digits and ._+@- alone"
			;;
		esac
	done
}

# toolchain_exec PACKAGES COMMAND...: becomes COMMAND, in the toolchain that has PACKAGES.
# A tree is named after its packages, so a change of list leaves running commands alone.
toolchain_exec() {
	local root options leave=

	root=$PMUK_LAB/toolchains/$(digest <<<"$1")
	[ "${PMUK_TOOLCHAIN:-}" != "$root" ] || exec "${@:2}"
	toolchain_check_paths
	options=$(namespace_options)
	# shellcheck disable=SC2086
	once "$root" toolchain_make $1
	[ -z "${PMUK_TOOLCHAIN:-}" ] || leave='umount -nl /etc /usr'
	unset LD_LIBRARY_PATH LD_PRELOAD LIBRARY_PATH CPATH PKG_CONFIG_PATH DEBUGINFOD_URLS
	unset MAKEFLAGS MAKELEVEL MFLAGS LANGUAGE LC_ALL
	export PMUK_TOOLCHAIN=$root PATH=/usr/sbin:/usr/bin LANG=C.UTF-8
	# shellcheck disable=SC2016,SC2086
	exec unshare $options sh -ec "$leave"'
		mount -n --bind "$PMUK_TOOLCHAIN/etc" /etc
		mount -n --bind "$PMUK_TOOLCHAIN/usr" /usr
		mount -n -o remount,bind,ro /etc
		mount -n -o remount,bind,ro /usr
		exec "$@"' lab "${@:2}"
}
