#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck disable=SC2016
# How the lab finds Debian's archive and fills its cache. Nothing here uses the network.

# shellcheck source=selftests/lab/lib/check.sh
. selftests/lab/lib/check.sh

# in_lab SCRIPT: runs it with the lab's functions, and $0 set to the scratch folder.
in_lab() {
	capture bash -c ". selftests/lab/lib/common.sh; $1" "$tmp"
}

# mirror_of FILE TEXT: with TEXT as apt's only source file.
mirror_of() {
	rm -rf "${tmp:?}/etc"
	mkdir -p "$tmp"/etc/{sources.list,apt.conf,preferences}.d "$tmp/state/lists/partial"
	printf '%b\n' "$2" >"$tmp/etc/$1"
	echo "Dir { Etc \"$tmp/etc\"; State \"$tmp/state\"; Cache \"$tmp/state\"; };" >"$tmp/apt.conf"
	PMUK_MIRROR='' APT_CONFIG=$tmp/apt.conf in_lab mirror
}

mirror_of sources.list "# deb file:/old trixie main
deb file:/security trixie-security main
deb [arch=amd64,arm64] file:/near/debian/ trixie main contrib"
check "the archive is found in one-line sources" equal "$out" file:/near/debian
mirror_of sources.list.d/a.sources "Types: deb\nURIs: file:/vendor\nSuites: bookworm
Components: main\n\nTypes: deb deb-src\nURIs: file:/near/debian
Suites: bookworm bookworm-updates\nComponents: main"
check "and in deb822 sources, behind a vendor's that borrows its name" equal "$out" file:/near/debian
mirror_of sources.list "deb file:/other noble main"
check "with no Debian archive, the cure is named" ended 125 PMUK_MIRROR

in_lab 'half() { mkdir "$1"; false; touch "$1/rest"; }; once "$0/entry" half'
check "a step that fails half-way leaves no entry" test "$status" -ne 0 -a ! -e "$tmp/entry"
in_lab 'whole() { mkdir "$1"; echo made >>"$0/log"; sleep 0.2; touch "$1/rest"; }
	for _ in 1 2 3 4; do { once "$0/entry" whole; ls "$0/entry"; } & done; wait'
check "four that want an entry at once all see it whole" equal "$(xargs <<<"$out")" \
	"rest rest rest rest"
check "and it is made once" equal "$(<"$tmp/log")" made

PMUK_LAB="$tmp/a b" capture selftests/lab/enter true
check "a cache in which the kernel cannot build is refused" ended 125 "$tmp/a b"
mkdir "$tmp/bin"
ln -s /usr/bin/false "$tmp/bin/unshare"
PATH=$tmp/bin:$PATH PMUK_LAB=$tmp/cache capture selftests/lab/enter true
check "without namespaces the lab says what it needs" ended 125 "allow user namespaces"

finish
