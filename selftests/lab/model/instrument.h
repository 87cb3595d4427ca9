/* SPDX-License-Identifier: GPL-2.0 */
#ifndef MODEL_INSTRUMENT_H
#define MODEL_INSTRUMENT_H

#include <qemu-plugin.h>

void instrument_block(struct qemu_plugin_tb *tb, void *unused);
void instrument_forget_blocks(void *unused);

#endif
