/* SPDX-License-Identifier: GPL-2.0 */
/* KTAP output for the unit tests. A test's name is the fact that it proves. */
#ifndef PMUK_UNIT_KTAP_H
#define PMUK_UNIT_KTAP_H

#include "lib/base.h"

__printf(2, 3) bool ktap_check(bool holds, const char *name, ...);
void ktap_skip(const char *name, const char *reason);
__printf(1, 2) void ktap_note(const char *format, ...);

/* Prints the plan, and returns the program's exit status. */
int ktap_finish(void);

/* The next number of a repeatable sequence; *@state starts as any seed. */
u64 ktap_random(u64 *state);

#endif
