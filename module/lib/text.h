/* SPDX-License-Identifier: GPL-2.0 */
/* Text built in a fixed buffer. It always ends in a NUL; what does not fit is dropped. */
#ifndef PMUK_LIB_TEXT_H
#define PMUK_LIB_TEXT_H

#include "lib/base.h"

struct pmuk_text {
	char *buf;
	size_t size;
	size_t len;
};

__printf(2, 0) void pmuk_text_vadd(struct pmuk_text *text, const char *format, va_list args);
__printf(2, 3) void pmuk_text_add(struct pmuk_text *text, const char *format, ...);

/* Adds " key=value", with the value quoted and escaped if it needs to be. */
void pmuk_text_field(struct pmuk_text *text, const char *key, const char *value);

#endif
