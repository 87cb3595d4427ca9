/* SPDX-License-Identifier: GPL-2.0 */
#ifndef MODEL_PLUGIN_H
#define MODEL_PLUGIN_H

#include "base.h"

/* Whether translated code carries the callbacks that follow every block and access. */
extern bool plugin_active;

void plugin_activate(void);
void plugin_tick(void);

#endif
