/* SPDX-License-Identifier: GPL-2.0 */
#ifndef MODEL_SYSREG_H
#define MODEL_SYSREG_H

#include <qemu-plugin.h>

#include "base.h"

void sysreg_instrument(struct qemu_plugin_tb *tb, size_t index, u32 word);

#endif
