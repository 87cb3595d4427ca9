/* SPDX-License-Identifier: GPL-2.0 */
/* Colour and progress. Both appear only on a terminal, and not under NO_COLOR or TERM=dumb. */
#ifndef PMUK_OUTPUT_TERMINAL_H
#define PMUK_OUTPUT_TERMINAL_H

#include "lib/base.h"

enum style {
	STYLE_PLAIN,
	STYLE_BOLD,
	STYLE_DIM,
	STYLE_GOOD,
	STYLE_WARNING,
	STYLE_BAD,
	STYLE_ACCENT,
};

/* The escape sequence that selects @style, or "" if @out takes no colour. */
const char *terminal_style(FILE *out, enum style style);

/* Prints in @style, with control characters replaced: newlines go outside. */
__printf(3, 4) void terminal_print(FILE *out, enum style style, const char *format, ...);

/* Prints @text and a newline from column @indent on, broken at blanks to fit the terminal. */
void terminal_paragraph(FILE *out, enum style style, size_t indent, const char *text);

/* The width of @out's terminal, or 80. */
unsigned int terminal_columns(FILE *out);

/* Whether the locale's encoding is UTF-8. */
bool terminal_has_unicode(void);

/* A bar on standard error, redrawn at most ten times a second. A @total of 0 is unknown. */
void progress_update(const char *label, u64 done, u64 total);

/* Erases the bar. Call it before printing anything else. */
void progress_clear(void);

#endif
