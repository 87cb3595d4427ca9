/* SPDX-License-Identifier: GPL-2.0 */
/* The value of one key, to and from text. */
#ifndef PMUK_LIB_PARAM_H
#define PMUK_LIB_PARAM_H

#include <pmuk/param.h>

#include "lib/error.h"
#include "lib/text.h"

/* Whether the @len bytes at @word spell @name, in any letter case. */
static inline bool pmuk_word_is(const char *word, size_t len, const char *name)
{
	return !strncasecmp(word, name, len) && !name[len];
}

/* Moves *@text past its digits. Returns false if they overflow. */
bool pmuk_scan_digits(const char **text, unsigned int base, u64 *value);

/* Parses a whole number, with 0x or a size suffix. Returns 0, -EINVAL or -ERANGE. */
int pmuk_parse_number(const char *text, u64 *value);

int pmuk_param_parse(const struct pmuk_param *param, const char *text, u64 *value,
		     struct pmuk_error *error);

/* Adds @value as a request would spell it. */
void pmuk_param_print(const struct pmuk_param *param, u64 value, struct pmuk_text *text);

#endif
