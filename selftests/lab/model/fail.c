// SPDX-License-Identifier: GPL-2.0
/* Ends the run, with one line on standard error that starts with "model: ". */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "cpu.h"
#include "fail.h"

void fail(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	fprintf(stderr, "model: %s\n", g_strdup_vprintf(format, args));
	va_end(args);
	exit(EXIT_FAILURE);
}

/* The guest did something whose outcome the architecture does not define. */
void forbid(const struct cpu *cpu, const char *format, ...)
{
	static u32 offences;
	va_list args;

	fprintf(stderr, "model: CPU %u near pc %#" PRIx64 ": ", cpu->index, cpu->flow.pc);
	va_start(args, format);
	vfprintf(stderr, format, args);
	va_end(args);
	fputc('\n', stderr);
	if (++offences > cpu->config.tolerate)
		exit(EXIT_FAILURE);
}
