#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# "make test" counts each result once, and takes no broken run for a pass.

# shellcheck source=selftests/lab/lib/check.sh
. selftests/lab/lib/check.sh

# counts "PASSED FAILED SKIPPED" STATUS LINE...
counts() {
	equal "$(printf '%s\n' "${@:3}" | awk -v status="$2" -f selftests/harness/count.awk |
		head -n 1)" "$1"
}

check "passes, failures and skips are told apart" \
	counts "1 1 1" 1 'ok 1 a' 'not ok 2 b' 'ok 3 c # SKIP why' 1..3
check "the plan may come first" counts "1 0 0" 0 'KTAP version 1' 1..1 'ok 1 a'
check "diagnostics are not results" counts "1 0 0" 0 '# not ok 1 x' 'okay' 'ok 1 a' 1..1
check "a missing plan is a failure" counts "1 1 0" 0 'ok 1 a'
check "fewer results than planned is a failure" counts "1 1 0" 0 1..2 'ok 1 a'
check "a bad exit status after a good run is a failure" counts "1 1 0" 139 'ok 1 a' 1..1
check "silence is a failure" counts "0 1 0" 0 ''
check "a plan of nothing is a failure" counts "0 1 0" 0 1..0
check "a skip of everything is one skip" counts "0 0 1" 4 '1..0 # SKIP why'
check "status 4 does not excuse a missing plan" counts "1 1 0" 4 'ok 1 a'
check "nested results count, and their parents do not" counts "3 0 0" 0 \
	'    ok 1 a' '    ok 2 b' '    1..2' '  ok 1 inner' '  1..1' 'ok 1 outer' 'ok 2 c' 1..2
check "a nested failure counts once" counts "0 1 0" 1 \
	'    not ok 1 a' '    1..1' '  not ok 1 inner' '  1..1' 'not ok 1 outer' 1..1
check "a parent that fails after its children passed is a failure" counts "1 2 0" 1 \
	'not ok 1 a' '  ok 1 b' '  1..1' 'not ok 2 outer' 1..2
check "a nested list with no plan fails under a parent that passed" counts "1 1 0" 0 \
	'  ok 1 a' 'ok 1 outer' 1..1
check "a nested skip of everything is one skip" counts "0 0 1" 0 \
	'  KTAP version 1' '  1..0 # SKIP why' 'ok 1 outer # SKIP' 1..1
check "a nested plan of nothing is not a pass" counts "0 1 0" 0 '  1..0' 'ok 1 outer' 1..1

harness() {
	capture env PMUK_TEST_LOGS="$tmp/logs" PMUK_TEST_TIMEOUT=5 selftests/harness/run "$@"
	equal "$status: ${out##*$'\n'}" "$expected"
}

printf 'echo "ok 1 a"; echo "ok 2 b # SKIP why"; echo 1..2' >"$tmp/good.sh"
printf 'echo "ok 1 a"; kill -SEGV $$' >"$tmp/crash.sh"
printf 'echo "ok 1 a"; echo 1..1; exec sleep 1000' >"$tmp/hang.sh"
expected="0: 1 passed, 0 failed, 1 skipped"
check "a good run ends with the totals" harness "$tmp/good.sh"
expected="1: 3 passed, 2 failed, 1 skipped"
check "a crash and a hang each fail the run" harness "$tmp"/{hang,crash,good}.sh

finish
