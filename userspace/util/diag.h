/* SPDX-License-Identifier: GPL-2.0 */
/* Messages on standard error. Lines after the first are indented to stand under it. */
#ifndef PMUK_UTIL_DIAG_H
#define PMUK_UTIL_DIAG_H

#include "lib/base.h"

__printf(1, 2) void diag_error(const char *format, ...);
__printf(1, 2) void diag_warn(const char *format, ...);

#endif
