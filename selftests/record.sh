#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# pmuk record: what its file holds, and what becomes of it when a recording goes wrong.

# shellcheck source=selftests/lib/pmuk.sh
. "${0%/*}/lib/pmuk.sh"
command -v pmuk >/dev/null || skip_all "needs the pmuk tool"

work=$(mktemp -d)
trap 'umount "$work/small" 2>/dev/null; rm -rf "$work"' EXIT

# Enough work in the kernel for some samples from any source.
BUSY='dd if=/dev/zero of=/dev/null bs=512 count=3000'

record() {
	pmuk record --lean "$@" 2>"$work/err"
}

# has_samples FILE whole|partial
has_samples() {
	summary=$(pmuk decode "$1" 2>"$work/warning" | tail -n 1)
	case $2:$summary in
	*" samples=0 "*) ;;
	whole:*" partial=no") return ;;
	partial:*" partial=yes") contains "$(cat "$work/warning")" "cut short" && return ;;
	esac
	echo "$1 is not $2 with samples: $summary $(cat "$work/err" "$work/warning")"
	return 1
}

# record_until SIGNAL FILE: the command gives the signal once samples have reached the file.
record_until() {
	# shellcheck disable=SC2016
	record -o "$2" -- sh -c 'for try in $(seq 60); do
			$3; sleep 0.3
			pmuk decode "$2" | grep -q ^sample && break
		done >/dev/null 2>&1
		kill -"$1" $PPID; exec sleep 2' sh "$1" "$2" "$BUSY" >/dev/null
}

describes_the_machine() {
	# shellcheck disable=SC2086
	(umask 0 && record -o "$work/a" -- $BUSY) && has_samples "$work/a" whole &&
		equal "$(stat -c %a "$work/a")" 600 mode || return
	address=$(awk '$1 == "pmuk" { print $6 }' /proc/modules)
	id=$(tail -c 20 /sys/module/pmuk/notes/.note.gnu.build-id | od -An -tx1 | tr -d ' \n')
	midr=$(sed 's/^0x0*/0x/' /sys/devices/system/cpu/cpu0/regs/identification/midr_el1)
	facts=$(pmuk decode --json "$work/a" | sed -n '/"format"/,$p' | tr -d ' \n')
	kernel_id=${facts#*\"build_id\":\"}
	kernel_id=${kernel_id%%\"*}
	# The note's owner, GNU, stands just before the id.
	equal ${#kernel_id} 40 "digits of the kernel's build id" &&
		contains "$(od -An -v -tx1 /sys/kernel/notes | tr -d ' \n')" "474e5500$kernel_id" || return
	contains "$facts" \
		"\"kernel\":\"$(uname -r)\"" "\"cpu\":0,\"midr\":\"$midr\",\"percpu_offset\":\"0x" \
		"\"name\":\"pmuk\",\"address\":\"$address\",\"build_id\":\"$id\"" \
		'"anchor":"init_task","anchor_address":"0xff'
}

# The fields that the module's text and the tool's both have.
accesses() {
	sed -n 's/^sample .* pc=\([^ ]*\).* op=\([a-z]*\) addr=\([^ ]*\).* region=\([^ ]*\) object=\([^ ]*\).* offset=\([^ ]*\).*/\1 \2 \3 \4 \5 \6/p'
}

holds_the_samples() {
	record -o "$work/b" --period 10000 dtlb_store pages=4 iterations=8000 || return
	wanted=$(grep pmuk_arena "$PMUK_DIR/samples" | accesses)
	between "$(echo "$wanted" | wc -l)" 5 1000000 samples &&
		equal "$(pmuk decode "$work/b" | grep pmuk_arena | accesses)" "$wanted"
}

keeps_earlier_captures() {
	cp "$work/a" "$work/first"
	record -o "$work/a" -- true && record -o "$work/a" --duration 1 &&
		cmp "$work/a.old" "$work/first" && [ -s "$work/a.old.2" ] &&
		contains "$(cat "$work/err")" a.old.2
}

# leaves_alone MESSAGE ARGUMENT...
leaves_alone() {
	message=$1
	shift
	record -o "$work/kept/file" "$@"
	equal $? 1 "status for $*" && contains "$(cat "$work/err")" "$message" &&
		equal "$(ls "$work/kept")" file && cmp "$work/kept/file" "$work/first"
}

failed_starts() {
	mkdir "$work/kept" && cp "$work/first" "$work/kept/file" &&
		leaves_alone source --source nonsense && leaves_alone "cannot run" -- "$work/absent" &&
		echo notes | tee "$work/first" >"$work/kept/file" && leaves_alone "not a capture" -- true
}

interrupted() {
	record_until INT "$work/interrupted" && has_samples "$work/interrupted" whole
}

killed() {
	record_until KILL "$work/killed"
	has_samples "$work/killed" partial && record -o "$work/next" -- true
}

full_disk() {
	# shellcheck disable=SC2016
	record -o "$work/small/a" -- sh -c 'for try in $(seq 60); do
			$2; sleep 0.3
			pmuk decode "$1/a" | grep -q ^sample && break
		done >/dev/null 2>&1
		cat /dev/zero >"$1/rest"
		for try in $(seq 60); do
			[ $(($(stat -c %s "$1/a") % $3)) -ne 0 ] || break
			$2; sleep 0.3
		done >/dev/null 2>&1' sh "$work/small" "$BUSY" "$page_size"
	equal $? 1 status && contains "$(cat "$work/err")" "No space left" &&
		has_samples "$work/small/a" partial
}

failed_command() {
	record -o "$work/failed" -- sh -c "$BUSY; exit 3"
	equal $? 1 status && contains "$(cat "$work/err")" "status 3" && has_samples "$work/failed" whole
}

piped() {
	record -o - --source interrupt -- sh -c "echo noise; $BUSY" | has_samples - whole &&
		contains "$(cat "$work/err")" noise "source interrupt"
}

check "a capture has mode 0600, and the machine's ids and addresses" describes_the_machine
check "a capture has the samples that the module shows as text" holds_the_samples
check "earlier captures move aside" keeps_earlier_captures
check "a recording that cannot start leaves the file alone" failed_starts
check "Ctrl-C leaves a whole capture" interrupted
check "a kill leaves one that reads with a warning, and frees the sampler" killed
mkdir "$work/small"
if mount -t tmpfs -o size=2m none "$work/small"; then
	check "so does a full disk" full_disk
else
	skip "so does a full disk" "cannot mount a tmpfs"
fi
check "a command that fails is told of, and its capture is whole" failed_command
check "a capture goes through a pipe, apart from the command's output" piped
finish
