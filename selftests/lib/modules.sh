# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh disable=SC2034
# Finds modules. The includer sets SELFTESTS to the folder of the tests.

PMUK_DIR=/sys/kernel/debug/pmuk

# load_module NAME [PARAMETER]...: the one built in this checkout, or else the installed one.
load_module() {
	module_name=$1
	shift
	for module_dir in .. "modules/$module_name" "../examples/$module_name"; do
		if [ -e "$SELFTESTS/$module_dir/$module_name.ko" ]; then
			insmod "$SELFTESTS/$module_dir/$module_name.ko" "$@"
			return
		fi
	done
	modprobe "$module_name" "$@"
}
