/* SPDX-License-Identifier: GPL-2.0 */
/* A list of strings that it owns. Start from {}. */
#ifndef PMUK_UTIL_NAMES_H
#define PMUK_UTIL_NAMES_H

#include "lib/base.h"

struct names {
	char **items;
	size_t count;
	size_t capacity;
};

void names_add(struct names *names, const char *name);

/* These two ignore letter case. */
bool names_has(const struct names *names, const char *name);
void names_add_once(struct names *names, const char *name);

/* Adds the parts of @text that lie between any of @separators. */
void names_split(struct names *names, const char *text, const char *separators);
char *names_join(const struct names *names, const char *separator);
void names_free(struct names *names);

#endif
