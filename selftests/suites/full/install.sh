#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck disable=SC2016
# dkms and the packages in a full Debian guest, with its own compiler; then Ansible on two guests.

command -v lintian >/dev/null ||
	exec selftests/lab/enter --with lintian --with base-files --with ansible-core \
		--with openssh-client "$0"
# shellcheck source=selftests/lab/lib/check.sh
. selftests/lab/lib/check.sh

DEBIAN=selftests/lab/debian
MAIN_JOB='modprobe pmuk && cd /sys/kernel/debug/pmuk && echo dtlb_store >run && cat results'
version=$(sed -n 's/^PACKAGE_VERSION="\(.*\)"/\1/p' dkms.conf)
trap 'for name in one small; do $DEBIAN stop "$tmp/$name"; done >/dev/null 2>&1; rm -rf "$tmp"' EXIT

guest() {
	$DEBIAN run "$tmp/one" "$@"
}

# says COMMAND PART...: it succeeds in the guest, and prints each PART.
says() {
	capture guest "{ $1; } 2>&1"
	{ equal "$status" 0 status && contains "$out" "${@:2}" >/dev/null; } ||
		{ echo "wanted ${*:2}: $out" && return 1; }
}

# reboot [OPTION]...
reboot() {
	$DEBIAN stop "$tmp/one" && $DEBIAN start "$tmp/one" "$@" >/dev/null
}

send_sources() {
	copy_checkout "$tmp/source" && git init -q "$tmp/source" && git -C "$tmp/source" add -A &&
		git -C "$tmp/source" -c user.name=pmuk -c user.email= commit -qm pmuk &&
		git clone -q --bare "$tmp/source" "$tmp/pmuk.git" &&
		tar -cC "$tmp" pmuk.git packages | guest tar -mxC /srv --no-same-owner
}

lacks_headers() {
	local package

	package=linux-headers-$(guest uname -r)
	guest 'mv /lib/modules/$(uname -r)/build /root/build' || return
	says 'git clone -q file:///srv/pmuk.git /tmp/pmuk && ! make -C /tmp/pmuk module' "$package" &&
		says '! dkms install /tmp/pmuk && dkms remove --all pmuk/'"$version" "$package" &&
		says 'apt-get -qy install /srv/packages/pmuk-dkms_*.deb && apt-get -qy purge pmuk-dkms' \
			"apt install $package"
	status=$?
	guest 'rm -rf /tmp/pmuk /usr/src/pmuk-*; mv /root/build /lib/modules/$(uname -r)' && return "$status"
}

leaves_nothing() {
	says "$1" && equal "$(guest 'dkms status; modinfo pmuk 2>/dev/null
		find / -xdev -path /srv -prune -o -iname "*pmuk*" -print')" "" "what is left"
}

# cures CAUSE FOLDER: doctor fails for that cause, and passes after the commands that it quotes.
cures() {
	says '! pmuk doctor --csv' "$1" &&
		says "cd $2 && pmuk doctor --csv | grep ^module,error | grep -o \"'[^']*'\" |
			tr -d \"'\" | sh -e && pmuk doctor && rmmod pmuk"
}

# The tool is installed alone, and the module by what it advises.
cures_absent_module() {
	says 'apt-get -qy --no-install-recommends install /srv/packages/pmuk_*.deb &&
		git clone -q file:///srv/pmuk.git /tmp/pmuk' && cures "is not loaded" /tmp/pmuk &&
		leaves_nothing "dkms remove --all pmuk/$version && apt-get -qy purge pmuk &&
			rm -r /usr/src/pmuk-$version /tmp/pmuk"
}

cures_other_kernel() {
	says "dkms unbuild pmuk/$version" && cures "built for another kernel" /
}

rebuilds() {
	$DEBIAN add-kernel "$tmp/one" latest >"$tmp/log" 2>&1 || { cat "$tmp/log" && return 1; }
	says "dkms status" "$(selftests/lab/run --print release), aarch64: installed"
}

counts_on_model() {
	reboot --kernel latest --model seed=1 &&
		says "($MAIN_JOB) && pmuk run dtlb_load --check && rmmod pmuk" verdict=match \
			"kernel=$(selftests/lab/run --print release)" "count=240 "
}

# The second guest has the first one's disk, and so its compiler's cache.
start_fleet() {
	$DEBIAN stop "$tmp/one" && mkdir "$tmp/small" && cp "$tmp"/{one,small}/disk || return
	for name in one small; do
		$DEBIAN start "$tmp/$name" >/dev/null || return
		echo "$name ansible_user=root ansible_ssh_common_args='-F $tmp/$name/ssh_config'"
	done >"$tmp/inventory"
}

# Only the counts need the model, under which dkms would build for many times as long.
reboot_fleet_on_model() {
	reboot --model seed=1 && $DEBIAN stop "$tmp/small" &&
		$DEBIAN start "$tmp/small" --model l2_tlb=384 >/dev/null
}

playbook() {
	HOME=$tmp ANSIBLE_PIPELINING=1 ANSIBLE_SSH_ARGS='' ANSIBLE_TIMEOUT=120 ANSIBLE_NOCOLOR=1 \
		capture ansible-playbook -i "$tmp/inventory" ansible/validate.yml \
		-e "pmuk_packages=$tmp/packages pmuk_results=$tmp/results" "$@"
	ended 0 || { echo "$out" && return 1; }
}

installs_fleet() {
	playbook --tags pmuk_install || return
	for name in one small; do
		contains "$($DEBIAN run "$tmp/$name" 'dkms status && pmuk --version')" ": installed" \
			"pmuk $version" || return
	done
}

# A chase through 512 pages should not walk, and does with 384 entries.
gathers() {
	playbook && equal "$(jq -c '[.complete, .verdict, .host]' "$tmp"/results/{one,small}.json)" \
		$'[true,"match",null]\n[true,"differs",null]' && says '! test -d /sys/module/pmuk'
}

names_small_tlb() {
	capture "$PMUK" diff --check "$tmp"/results/*.json
	ended 3 && contains "$(tr -s ' ' <<<"$out")" "small.json 0 sweep dtlb: l2_tlb_entries 384 1280" &&
		! grep l1d_tlb_entries <<<"$out"
}

changes_nothing() {
	playbook --tags pmuk_install && equal "$(grep -c ' changed=0 ' <<<"$out")" 2 "unchanged hosts"
}

check "the packages build" selftests/lab/deb "$tmp/packages"
check "lintian has no error or warning" \
	env DEB_VENDOR=Debian lintian --fail-on error,warning "$tmp"/packages/*.changes
check "the package has the tool, its manual, its completion and the headers" contains \
	"$(dpkg-deb -c "$tmp"/packages/pmuk_*.deb)" bin/pmuk man1/pmuk.1.gz completions/pmuk \
	include/pmuk/sample_stream.h include/pmuk/workload.h

$DEBIAN start "$tmp/one" >/dev/null && send_sources || exit
check "without headers, make, dkms and the package each name the one to install" lacks_headers
check "dkms installs from a clone" says \
	'git clone -q file:///srv/pmuk.git /tmp/pmuk && dkms install /tmp/pmuk && rm -r /tmp/pmuk'
check "the main job runs with the clone gone" says "$MAIN_JOB" "status=ok workload=dtlb_store"
check "the module has BTF, and dkms has signed it" says \
	'grep -c pmuk_request /sys/kernel/btf/pmuk && modinfo -F signer pmuk' DKMS
check "dkms removes it" leaves_nothing \
	"rmmod pmuk && dkms remove --all pmuk/$version && rm -r /usr/src/pmuk-$version"
check "doctor's cure for an absent module works as written" cures_absent_module

check "apt installs the packages" says \
	'apt-get -qy install /srv/packages/pmuk{,-dkms}_*.deb && dkms status' ": installed"
check "the main job runs from them" says "($MAIN_JOB) && pmuk list && rmmod pmuk" \
	"status=ok workload=dtlb_store" dtlb_chase
# Plain emulation at full speed counts no instructions. suites/asm.sh has the counts.
check "pmuk asm builds, signs, runs and removes a snippet's module" says \
	'modprobe pmuk && pmuk asm "add x1, x1, #1; nop" events=INST_RETIRED --json && rmmod pmuk' \
	'"workload": "asm"'
check "a second kernel gets its own module" rebuilds
check "doctor's cure for another kernel's module works as written" cures_other_kernel
check "that module counts rightly on the model" counts_on_model
reboot || exit
check "purging the packages leaves nothing" leaves_nothing 'apt-get -qy purge pmuk pmuk-dkms'
guest "apt-get -qy purge linux-headers-$(selftests/lab/run --print release)" >/dev/null 2>&1

start_fleet || exit
check "Ansible installs on two hosts" installs_fleet
check "installing again changes nothing" changes_nothing
reboot_fleet_on_model || exit
check "the whole playbook validates them, and gathers their files" gathers
check "pmuk diff names the host with the smaller TLB" names_small_tlb
for name in one small; do
	check "the kernel of guest '$name' had no complaint" $DEBIAN stop "$tmp/$name"
done
finish
