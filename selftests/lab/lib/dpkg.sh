# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# arm64 packages with dpkg's records of them, which apt.sh's trees lack. No program of theirs runs.

# dpkg_download DIR PACKAGE...
dpkg_download() {
	mkdir -p "$1"
	(cd "$1" && apt_run "$SUITE" arm64 apt-get -qq download "${@:2}")
}

# dpkg_unpack_one ROOT FILE: as "dpkg --unpack", but for the preinst script and the triggers.
dpkg_unpack_one() {
	local records=$1/var/lib/dpkg name file

	dpkg-deb --control "$2" "$records/new"
	name=$(sed -n 's/^Package: //p' "$records/new/control")
	! grep -qx 'Multi-Arch: same' "$records/new/control" || name+=:arm64
	dpkg-deb --fsys-tarfile "$2" |
		tar -xpvC "$1" --no-same-owner --keep-directory-symlink --quoting-style=literal \
			--exclude=./usr/share/{doc,info,locale,man}/'?*' |
		sed 's,^\./$,./.,; s,^\.,,; s,/$,,' >"$records/new/list"
	sed '1a Status: install ok unpacked' "$records/new/control" >>"$records/status"
	echo >>"$records/status"
	rm -f "$records"/new/{control,conffiles}
	for file in "$records"/new/*; do
		mv "$file" "$records/info/$name.${file##*/}"
	done
	rmdir "$records/new"
}

# dpkg_unpack ROOT PACKAGE...: the packages and all that they depend on.
dpkg_unpack() {
	local root=$1 closure file

	closure=$(apt_closure "$SUITE" arm64 "${@:2}")
	# shellcheck disable=SC2086
	dpkg_download "$root/debs" $closure
	mkdir -p "$root"/var/lib/dpkg/{info,updates} "$root"/usr/{bin,sbin,lib}
	ln -s usr/{bin,sbin,lib} "$root"
	echo 1 >"$root/var/lib/dpkg/info/format"
	for file in "$root"/debs/*.deb; do
		dpkg_unpack_one "$root" "$file"
	done
	rm -r "$root/debs"
}
