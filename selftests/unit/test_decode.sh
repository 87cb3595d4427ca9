#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# pmuk decode, on streams from real cores, beside perf, and on files that are of no use.

# shellcheck source=selftests/lib/ktap.sh
. selftests/lib/ktap.sh
# shellcheck source=selftests/lib/perf.sh
. selftests/lib/perf.sh

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# A load at EL2 with every field, and a branch that ends in END.
printf '%b' '\xb0\x50\x34\x12\x80\x00\x80\xff\xc0\x65\x07\0\0\0\x49\0\x52\x2a\x10\x98\xd4\0' \
	'\xb2\x18\xe3\xc1\x03\0\0\xff\0\x71\x09\0\0\0\0\0\0\0' \
	'\xb0\0\0\x40\0\0\0\0\x80\x4a\x01\x42\0\x01' >"$work/two"

# refuses FILE MESSAGE
refuses() {
	"$PMUK" decode --json "$1" >"$work/out" 2>"$work/err"
	equal $? 1 status && equal "$(cat "$work/out")" "" output && contains "$(cat "$work/err")" "$2"
}

formats() {
	equal "$("$PMUK" decode "$work/two")" "\
sample  pid=7 pc=0xffff800080123450 op=load addr=0xffff000003c1e318 latency=212 \
events=retired,l1d_refill,tlb_walk,bit12 el=2 timestamp=9
sample  pc=0x400000 op=branch events=none el=0
summary source=spe samples=2 damaged=0 unknown_packets=0 partial=no" &&
		equal "$("$PMUK" decode --tsv - <"$work/two" | tr '\t\n' ' /')" \
			"pc op va total_lat/0xffff800080123450 load 0xffff000003c1e318 212/0x400000 branch - -/" &&
		equal "$("$PMUK" decode --csv "$work/two" | sed 's/"[^"]*"/x/; s/[^,]//g' | uniq | wc -l)" 1 \
			"kinds of CSV row" &&
		equal "$("$PMUK" decode --json "$work/two" |
			jq -c '[.format, .source, .records[0].addr, .records[].events]')" \
			'[1,"spe","0xffff000003c1e318",["retired","l1d_refill","tlb_walk","bit12"],[]]'
}

damage() {
	{ cat "$work/two" && printf '\377\376' && cat "$work/two" && head -c 12 "$work/two"; } |
		"$PMUK" decode --json - 2>"$work/err" >"$work/out" || return
	equal "$(jq -c '[(.records | length), .summary.damaged, .partial]' "$work/out")" '[4,2,true]' &&
		contains "$(cat "$work/err")" "in 2 places" partial
}

bad_files() {
	: >"$work/empty"
	echo "some text" >"$work/text"
	xz <"$work/two" >"$work/xz"
	refuses "$work/empty" "is empty" && refuses "$work/text" "no whole SPE record" &&
		refuses "$work/xz" "xz -dc" && refuses "$PMUK" "is a program" &&
		refuses "$work/absent" "No such file" && refuses "$work" "Is a directory"
}

usage() {
	"$PMUK" decode 2>/dev/null
	equal $? 2 || return
	"$PMUK" decode --tsv --json "$work/two" 2>/dev/null
	equal $? 2
}

tables() {
	local stream

	for stream in ../shared/spe/*.bin; do
		"$PMUK" decode --tsv "$stream" 2>&1 | diff - "${stream%.bin}.tsv" || return
	done
}

agrees_with_perf() {
	xz -dc ../shared/lab/mixed.perf.data.xz >"$work/mixed" &&
		perf_table "$work/mixed" >"$work/perf" &&
		equal "$(wc -l <"$work/perf")" 50929 "lines from perf" &&
		"$PMUK" decode --tsv "$work/mixed" 2>&1 | cmp - "$work/perf"
}

# Recorded in the lab, from: dtlb_load pages=8 iterations=2048 repeats=1 period=1024
stored_capture() {
	local file=selftests/unit/data/capture-format1.data

	equal "$("$PMUK" decode --json "$file" | jq -c '[.partial, .source, .system.machine,
		.system.modules[].name, .summary.samples, .summary.period, (.records | length),
		(.records | map([.op, .region, .object]) | unique)]')" \
		'[false,"spe","pmuk lab, CPU model","pmuk",11,1024,11,[["load","registered","pmuk_arena"]]]' &&
		equal "$(DEBUGINFOD_URLS='' "$PMUK" report --json "$file" 2>/dev/null |
			jq -c '[.partial, .untyped[].samples]')" '[false,11]'
}

check "a stored capture of format 1 reads whole" stored_capture
check "text, TSV, CSV and JSON show the same records" formats
check "damage is counted and told, and the records around it are kept" damage
check "a file of no use is refused with its cause, and nothing is printed" bad_files
check "wrong usage has status 2" usage
if [ -d ../shared/spe ]; then
	check "streams from real cores decode to their tables" tables
	check "all 50,928 records of a perf.data are as perf shows them" agrees_with_perf
else
	skip "streams from real cores decode to their tables" "no ../shared"
	skip "all 50,928 records of a perf.data are as perf shows them" "no ../shared"
fi
finish
