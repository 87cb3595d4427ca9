# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Trees of Debian packages. Each package is unpacked once, and a tree is hard links to its
# packages. No maintainer script runs, so this needs no privilege and suits any architecture.

SUITE=trixie
KEYRING=/usr/share/keyrings/debian-archive-keyring.gpg

# mirror: the Debian archive that this machine uses. apt reads its own sources, in either
# format. Third parties borrow Debian's code names but seldom have an -updates suite.
mirror() {
	local uris suite names='bookworm|trixie|forky|duke|sid|(old|un)?stable|testing'

	if [ -n "${PMUK_MIRROR:-}" ]; then
		echo "$PMUK_MIRROR"
		return
	fi
	uris=$(outside apt-get update --print-uris) || die "the lab needs Debian's apt-get"
	for suite in "($names)-updates" "($names)"; do
		sed -nE "s,^'(.*)/dists/$suite/main/binary-.*,\\1,p" <<<"$uris" | grep -m1 . && return
	done
	die "apt's sources name no Debian archive: set PMUK_MIRROR to the address of one"
}

# apt_configure DIR SUITE ARCH: private state, with the machine's proxies but not its hooks.
apt_configure() {
	local dir=$1 suite=$2 arch=$3 from

	from="[signed-by=$KEYRING] $(mirror)"
	mkdir -p "$dir"/{lists,archives}/partial "$dir/none"
	touch "$dir/status"
	{
		echo "deb $from $suite main"
		[ "$suite" != $SUITE ] || printf '%s\n' {deb,deb-src}" $from $suite-backports main"
	} >"$dir/sources.list"
	cat >"$dir/apt.conf" <<-EOF
		#clear APT::Update;
		#clear APT::Architectures;
		#clear APT::Default-Release;
		#clear Acquire::IndexTargets::deb::DEP-11;
		APT { Architecture "$arch"; Architectures { "$arch"; }; Install-Recommends "false"; };
		APT::Sandbox::User "root";
		Acquire { Languages "none"; Retries "3"; };
		Dir::Etc { sourcelist "$dir/sources.list"; sourceparts "$dir/none"; };
		Dir::Etc { preferences "$dir/status"; preferencesparts "$dir/none"; };
		Dir { State "$dir"; State::status "$dir/status"; Cache "$dir"; };
		Dir::Cache { pkgcache "pkgcache.bin"; srcpkgcache ""; };
	EOF
}

# apt_run SUITE ARCH PROGRAM ARGUMENT...: apt-get or apt-cache, on lists at most 6 hours old.
apt_run() {
	locked "$PMUK_LAB/apt/$1-$2.lock" apt_run_locked "$@"
}

apt_run_locked() {
	local dir=$PMUK_LAB/apt/$1-$2

	if [ -z "$(find "$dir/updated" -mmin -360 2>/dev/null)" ]; then
		apt_configure "$dir" "$1" "$2"
		outside apt-get -c "$dir/apt.conf" -qq --error-on=any update >&2 ||
			die "cannot read Debian $1's package lists from $(mirror)"
		touch "$dir/updated"
	fi
	outside "$3" -c "$dir/apt.conf" "${@:4}" || die "$3 ${*:4} failed for Debian $1, $2"
}

# apt_closure SUITE ARCH PACKAGE...: NAME=VERSION of the packages and all that they depend on.
apt_closure() {
	apt_run "$1" "$2" apt-get -qq --simulate install "${@:3}" |
		sed -nE 's/^Inst ([^ ]+) \(([^ ]+) .*/\1=\2/p'
}

# apt_exact SUITE ARCH PACKAGE...: NAME=VERSION of the packages alone.
apt_exact() {
	apt_run "$1" "$2" apt-cache --no-all-versions show "${@:3}" |
		awk '/^Package:/ { name = $2 } /^Version:/ { print name "=" $2 }'
}

# apt_store SUITE ARCH NAME=VERSION...: unpacks the packages that the store lacks.
apt_store() {
	local store=$PMUK_LAB/packages/$2 package missing=()

	for package in "${@:3}"; do
		[ -d "$store/$package" ] || missing+=("$package")
	done
	[ ${#missing[@]} -gt 0 ] || return 0
	rm -rf "$store.draft"
	mkdir -p "$store" "$store.draft"
	cd "$store.draft" || exit
	apt_run "$1" "$2" apt-get -qq download "${missing[@]}"
	# shellcheck disable=SC2016
	printf '%s\0' ./*.deb | xargs -0 -n1 -P"$(nproc)" bash -eo pipefail -c '
		name=$(dpkg-deb --show --showformat "\${Package}=\${Version}" "$1")
		mkdir "$name"
		dpkg-deb --fsys-tarfile "$1" | tar -xC "$name" --no-same-owner \
			--no-same-permissions --exclude=./usr/share/{doc,info,locale}
		mv -T "$name" "$0/$name"' "$store" || die "cannot unpack packages into $store"
	rm -rf "$store.draft"
}

# apt_tree DIR SUITE ARCH closure|exact PACKAGE...: adds the packages' files to DIR.
# They are shared with other trees: replace one if need be, but never write into it.
apt_tree() {
	local dir=$1 suite=$2 arch=$3 list packages

	list=$("apt_$4" "$suite" "$arch" "${@:5}")
	mapfile -t packages <<<"$list"
	locked "$PMUK_LAB/packages/$arch.lock" apt_store "$suite" "$arch" "${packages[@]}"
	mkdir -p "$dir"
	(cd "$PMUK_LAB/packages/$arch" && cp -alf "${packages[@]/%//.}" "$dir")
}

# package_list NAME...: the packages in those files of packages/, one a line.
package_list() {
	(cd "$LAB/packages" && sed 's/#.*//' "$@" | tr -s ' \t' '\n' | sed '/^$/d' |
		LC_ALL=C sort -u)
}
