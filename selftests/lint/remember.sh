# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The slow linters are not run again on what they have passed.

# remember COMMAND...: runs COMMAND, unless it has succeeded before with the same standard input,
# linters and settings. Standard input must hold everything else that COMMAND reads.
remember() {
	local top=${BASH_SOURCE[0]%/selftests/*} mark

	mark=$({
		cat - "$top"/{.clang-tidy,.checkpatch.conf} "$top"/selftests/lint/*file
		stat -Lc %Y /usr/bin/{clang-tidy,gcc} "$PMUK_LAB/checkpatch/checkpatch.pl"
	} | sha256sum)
	mark=$PMUK_LAB/lint/$1-${mark%% *}
	[ ! -e "$mark" ] || return 0
	"$@" </dev/null || return
	mkdir -p "${mark%/*}" && touch "$mark"
}
