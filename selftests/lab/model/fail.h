/* SPDX-License-Identifier: GPL-2.0 */
#ifndef MODEL_FAIL_H
#define MODEL_FAIL_H

#include <glib.h>

struct cpu;

_Noreturn void fail(const char *format, ...) G_GNUC_PRINTF(1, 2);
void forbid(const struct cpu *cpu, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
