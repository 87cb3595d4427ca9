# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the lab's commands share: paths, messages, and steps that are done once.

set -euo pipefail
shopt -s inherit_errexit nullglob
umask 022

LAB=$(realpath "${BASH_SOURCE[0]%/*}/..")
TOP=${LAB%/selftests/lab}
PMUK_LAB=$(realpath -m "${PMUK_LAB:-${XDG_CACHE_HOME:-$HOME/.cache}/pmuk-lab}")
export PMUK_LAB

# As with timeout(1) and env(1), this status tells the lab's failure from the command's.
LAB_FAILED=125

say() {
	printf 'lab: %s\n' "$*" >&2
}

die() {
	say "$@"
	exit $LAB_FAILED
}

usage_error() {
	say "$* (see --help)"
	exit 2
}

# digest: a short name for standard input.
digest() {
	local sum
	sum=$(md5sum)
	echo "${sum:0:12}"
}

# locked FILE COMMAND...: runs COMMAND in a subshell, while no other holder of FILE runs.
locked() {
	mkdir -p "${1%/*}" || die "cannot write to ${1%/*}"
	(
		flock 9
		"${@:2}"
	) 9>"$1"
}

# once PATH COMMAND...: unless PATH exists, has "COMMAND... DRAFT" make it. PATH appears
# whole or not at all, and never changes afterwards, so that its readers need no lock.
once() {
	[ -e "$1" ] || locked "$1.lock" make_whole "$@" >&2
}

make_whole() {
	[ ! -e "$1" ] || return 0
	rm -rf "$1.draft"
	"${@:2}" "$1.draft"
	mv -T "$1.draft" "$1"
}

# archive DIR: DIR's contents as an initramfs, on standard output.
archive() {
	(cd "$1" && find . -mindepth 1 -print0 | cpio -o0 -H newc -R 0:0 --quiet)
}

# shellcheck source=selftests/lab/lib/apt.sh
. "$LAB/lib/apt.sh"
# shellcheck source=selftests/lab/lib/toolchain.sh
. "$LAB/lib/toolchain.sh"
# shellcheck source=selftests/lab/lib/kernel.sh
. "$LAB/lib/kernel.sh"
