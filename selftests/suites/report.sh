#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Records Debian's kernel in the lab, with KASLR, and reports on it on this machine.

# shellcheck source=selftests/lib/ktap.sh
. selftests/lib/ktap.sh
# shellcheck source=selftests/lib/profiles.sh
. selftests/lib/profiles.sh

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
vmlinux=$(selftests/lab/run --print vmlinux) || exit
modules=$(selftests/lab/run --print modules) || exit

record() {
	write_workloads "$work"
	selftests/lab/run --smp 2 --share "$work" -- 'cd /share &&
		pmuk record -o files.data --period 1024 -- sh files.sh &&
		pmuk record -o sockets.data --period 1024 --lean -- sh sockets.sh &&
		pmuk record -o sharing.data --period 512 --lean -- modprobe pmuk_sharing'
}

# report NAME [OPTION]...: of NAME.data, into NAME.json.
report() {
	"$PMUK" report -i "$work/$1.data" --vmlinux "$vmlinux" --debug-dir "$modules" --json "${@:2}" \
		>"$work/$1.json"
}

# holds NAME CONDITION
holds() {
	jq -e "$2" "$work/$1.json" >/dev/null || { echo "not so in $1: $2" && return 1; }
}

covers() {
	report "$1" && coverage "$work/$1.json" && holds "$1" '.partial == false and (.stats |
		.samples >= 10000 and .samples_typed >= .92 * .samples and
		.instructions_typed >= .9 * .instructions)'
}

agrees() {
	holds "$1" '.stats | .checked >= 2000 and .agreed >= .99 * .checked'
}

# field TYPE FIELD FUNCTION: the condition that FUNCTION touched that field.
field() {
	echo "any(.types[] | select(.name == \"$1\") | .fields[] | select(.name | test(\"$2\")) |
		.functions[]; .name | test(\"$3\"))"
}

tags_add() {
	holds files "$(field 'struct dentry' '^d_lockref' '^_raw_spin_lock$')" &&
		holds files "$(field 'struct task_struct' . '^_*(pi_)?memcpy')"
}

# The module's two variables of these types are each used by two CPUs, in different fields.
false_sharing() {
	report sharing --type 'sharing_*' && equal "$(jq -c '[([.types[].name] | sort),
		(.false_sharing[] | .type, [.uses[] | [.cpu, .field, .function]])]' "$work/sharing.json")" \
		'[["struct sharing_packed","struct sharing_padded","struct sharing_same"],'\
'"struct sharing_packed",[[0,"produced","produce"],[1,"limit","consume"]]]'
}

btf_alone() {
	"$PMUK" report -i "$work/files.data" --json >"$work/btf.json" 2>"$work/err" &&
		coverage "$work/btf.json" && contains "$(cat "$work/err")" BTF -dbg &&
		holds btf '.debug_info == "BTF" and (.stats | .samples_typed >= .5 * .samples and
			.checked >= 2000 and .agreed >= .99 * .checked)' &&
		holds btf "$(field 'struct dentry' '^d_lockref' '^_raw_spin_lock$')"
}

another_build() {
	local id

	id=$(readelf -n "$modules/pmuk.ko" | sed -n 's/.*Build ID: //p')
	"$PMUK" report -i "$work/files.data" --vmlinux "$modules/pmuk.ko" >/dev/null 2>"$work/err"
	equal $? 1 status &&
		contains "$(cat "$work/err")" "$id" "$(jq -r .system.build_id "$work/files.json")" -dbg
}

check "pmuk records three workloads" record
for workload in files sockets; do
	check "code types 92 % of samples and 90 % of instructions in $workload" covers $workload
	check "code and tags agree on 99 % of at least 2,000 samples in $workload" agrees $workload
done
check "tags show the struct around a lock, and what memcpy touched" tags_add
check "of three layouts in a module, only the falsely shared one is reported" false_sharing
check "a capture alone, by its BTF and code, types half the samples" btf_alone
check "a file of another build is refused, with both ids and the package" another_build
if has_shared_perf_data "$vmlinux"; then
	xz -dc $SHARED_PERF_DATA >"$work/mixed.data"
	check "code types 92 % of samples and 90 % of instructions in a perf.data" covers mixed
else
	skip "code types 92 % of samples and 90 % of instructions in a perf.data" \
		"no ../shared, or it is of another kernel"
fi
finish
