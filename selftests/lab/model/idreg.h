/* SPDX-License-Identifier: GPL-2.0 */
#ifndef MODEL_IDREG_H
#define MODEL_IDREG_H

#include "base.h"

struct cpu;

bool idreg_has_register(u32 key);
bool idreg_read(const struct cpu *cpu, u32 key, u64 *value);

#endif
