#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The exported functions, proved with the counters through a module that calls them.

# shellcheck source=selftests/lib/pmuk.sh
. "${0%/*}/lib/pmuk.sh"
need_pmu
need_module pmuk_test_api cpu="$cpu"
trap 'rmmod pmuk_test_api' EXIT
trap 'exit 1' INT TERM

ENOMEM=12 EEXIST=17 EXDEV=18 EINVAL=22 ERANGE=34 EOPNOTSUPP=95
l1d=$(exact_or $((model_l1d_kb * 1024)) "$(ask '<caps' l1d.bytes)")
l2=$(exact_or $((model_l2_kb * 1024)) "$(ask '<caps' l2.bytes)")
if [ "$l1d" = - ] || [ "$l2" = - ]; then l1d=0 l2=0; fi
L1=L1D_CACHE_REFILL L2=L2D_CACHE_REFILL
api="test_api cpu=$cpu repeats=$(exact_or 1 9) max_window_us=10000"
# The workload is C. Each of the few lines that it touches for itself may upset one full set.
strays=40

# call FUNCTION: sets $status, $scratch and $reason.
call() {
	echo "$1" >/sys/module/pmuk_test_api/parameters/call
	read -r status scratch reason </sys/module/pmuk_test_api/parameters/outcome
}

shows_caches() {
	[ "$l1d" != 0 ]
}

has_layout() {
	[ "$status" = 0 ]
}

# beyond_machine FUNCTION: whether its failure has a cause that lies in a real core.
beyond_machine() {
	! counts_are_exact || return
	case $1:${status#-} in
	*:"$EOPNOTSUPP" | *:"$ENOMEM") ;;
	l2_*k:"$ERANGE") [ $(($(echo "${1#l2_}" | tr -d k) * 1024)) -gt "$l2" ] ;;
	*) return 1 ;;
	esac
}

# after FUNCTION NAME REQUEST CLAIMS...: a finding about the layout that FUNCTION makes.
after() {
	call "$1"
	function=$1 name="pmuk_cache_$1(): $2"
	shift 2
	if has_layout; then
		finding "$name" "$@"
	elif beyond_machine "$function"; then
		note "$reason"
		skip "$name" "this machine cannot serve a request"
	else
		report "$name: error $status, $reason" 1
	fi
}

# fails_with FUNCTION ERRNO
fails_with() {
	call "$1"
	equal "$status" "-$2" "$1"
}
refuses_bad_workloads() {
	fails_with taken_name "$EEXIST" && fails_with bad_name "$EINVAL" && fails_with bad_events "$EINVAL"
}
check "a workload with a taken or bad name, or unknown events, is refused" refuses_bad_workloads
fact "a buffer is not made non-cacheable for a workload that has not allowed it" \
	'test_api l1d=none' 'result.errno=EOPNOTSUPP result.message~non-cacheable'

has_two_cpus() {
	[ "$online" != 0 ]
}
check_if has_two_cpus "needs two CPUs" "the L1D is flushed only from its own core" \
	fails_with flush_elsewhere $EXDEV

counts_refills() {
	shows_caches && ask "$api" "$L1" "$L2" >/dev/null
}

# near GOT WANTED WHAT FEWER MORE: of 256 lines that are read in order, which a core may prefetch.
near() {
	if counts_are_exact; then
		between "$1" $(($2 - $4)) $(($2 + $5)) "$3"
	elif [ "$2" = 0 ]; then
		between "$1" -"$strays" "$strays" "$3"
	else
		between "$1" -"$strays" $(($2 + $2 / 4)) "$3"
	fi
}

# Another CPU may take a few of the kernel's own lines in either run.
[ "$(nproc)" = 1 ] && taken=0 || taken=4
# With two ways, the buffer and any two of the workload's own lines overfill a set of the L1D.
[ "$model_l1d_ways" = 2 ] && conflicts=$strays || conflicts=4

# adds FIRST L1 L2: the refills that reading 16K adds to those of FIRST itself. They are medians,
# since now and then one repeat refills a line of the kernel's.
adds() {
	request="test_api cpu=$cpu repeats=$(exact_or 3 9) max_window_us=10000 first=$1"
	# shellcheck disable=SC2046
	set -- "$@" $(ask "$request" "$L1" "$L2") $(ask "$request buffer=16k" "$L1" "$L2")
	near $(($6 - $4)) "$2" L1D 4 "$conflicts" && near $(($7 - $5)) "$3" L2 "$taken" 4
}
with_refills() {
	check_if counts_refills "needs the caches' sizes and events" "$@"
}
with_refills "a new buffer stays in the L1D" adds keep 0 0
with_refills "pmuk_cache_l1d_flush() evicts it to the L2" adds l1d_flush 256 0
with_refills "pmuk_cache_l2_flush() evicts it from both" adds l2_flush 256 256

# hits LINES, misses LINES: the refills of reading so many lines in order.
hits() {
	echo "0..$strays/-2..$((strays + $1 / 4))"
}

misses() {
	echo "$1..$(($1 + strays))/0..$(($1 + $1 / 4 + strays))"
}

for kb in 4 8 16; do
	lines=$((kb * 16)) rest=$((l1d - kb * 1024))
	after l1d_${kb}k "the knee lies at the share" \
		"$api buffer=${kb}k" "$L1=$(hits $lines)" \
		"$api buffer=$((2 * kb))k" "$L1=$(misses $((2 * lines)))"
	check_if has_layout "needs the share" "pmuk_scratch_l1d_size() is the rest of the L1D" \
		equal "$scratch" $rest
	name="ten times the share evicts nothing at pmuk_scratch_l1d_start()"
	if has_layout; then
		finding "$name" "$api buffer=$((10 * kb))k scratch=$rest" \
			"L1D_CACHE=$((10 * lines + rest / 64)).. $L1=$(misses $((10 * lines)))"
	else
		skip "$name" "needs the share"
	fi
done

keeps_layout() {
	before=$scratch
	fails_with impossible_share "$ERANGE" && contains "$reason" l1d && equal "$scratch" "$before"
}
check_if has_layout "needs the share" "a call that fails says why, and keeps the scratch" keeps_layout
if has_layout; then
	finding "it keeps the share too" "$api buffer=32k" "$L1=$(misses 512)"
else
	skip "it keeps the share too" "needs the share"
fi

after l1d_all "the buffer has the whole L1D again" "$api buffer=$(exact_or "$l1d" 16k)" \
	"$L1=$(hits 256)"
check "and there is no scratch" equal "$scratch" 0

strays=$((12 * (model_l2_ways + 1)))
for kb in 128 256 512; do
	lines=$((kb * 16 + kb * 16 / model_l2_ways))
	after l2_${kb}k "the knee lies at the share" "$api buffer=${kb}k" "$L2=$(hits $((kb * 16)))" \
		"$api buffer=$((64 * lines))" \
		"$L2=$((lines - strays))..$((lines + strays))/0..$((lines + lines / 4))"
done

# A real core overlaps loads from memory, and a hypervisor may make it cacheable.
for level in l1d l2; do
	after ${level}_none "each load goes to memory, and allocates nothing" \
		"$api buffer=16k" "$L1=0..4 $L2=0..4 CPU_CYCLES=$((256 * 50))../256.."
	after ${level}_all "the bypass ends" "$api buffer=16k" \
		"CPU_CYCLES=256..$((256 * 20))/64..$((256 * 20))"
done

finish
