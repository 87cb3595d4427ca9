# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For the sampler's suites, which run kselftests and also judge whole guests.

# shellcheck source=selftests/lab/lib/check.sh
. selftests/lab/lib/check.sh

# kselftests 'TEST.sh...' [OPTION]...
kselftests() {
	nest "lab ${*:2}" selftests/lab/run "${@:2}" -- "/selftests/lib/runner.sh $1"
}

# answers PART...: the guest ended well, and printed each PART.
answers() {
	ended 0 && contains "$out" "$@"
}
