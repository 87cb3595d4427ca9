/* SPDX-License-Identifier: GPL-2.0 */
#ifndef MODEL_TIMER_H
#define MODEL_TIMER_H

#include <qemu-plugin.h>

#include "base.h"

void timer_instrument(struct qemu_plugin_tb *tb, u32 last_word);
u64 timer_now(void);

#endif
