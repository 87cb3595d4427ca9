#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The kselftests with no CPU model, and with the allocator checking every object.

# shellcheck source=selftests/lib/suite.sh
. selftests/lib/suite.sh

guest "interface errors events instructions window limits leaks" --no-model --append slub_debug=FZP
guest "numa" --no-model --nodes 4 --memory 1536
guest "memory" --no-model --memory 768
guest "interface errors unload" --no-model --cpu neoverse-n1,pmu=off

finish
