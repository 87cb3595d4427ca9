// SPDX-License-Identifier: GPL-2.0
#include "util/diag.h"

static __printf(2, 0) void print(const char *kind, const char *format, va_list args)
{
	char text[4096];

	vsnprintf(text, sizeof(text), format, args);
	flockfile(stderr);
	fprintf(stderr, "pmuk: %s", kind);
	/* Messages quote names from files, which must not reach the terminal as commands. */
	for (const char *c = text; *c; c++) {
		if (*c == '\n')
			fputs("\n      ", stderr);
		else
			fputc(iscntrl((unsigned char)*c) ? '?' : *c, stderr);
	}
	fputc('\n', stderr);
	funlockfile(stderr);
}

void diag_error(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	print("", format, args);
	va_end(args);
}

void diag_warn(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	print("warning: ", format, args);
	va_end(args);
}
