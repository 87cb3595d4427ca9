// SPDX-License-Identifier: GPL-2.0
#include "ktap.h"

static unsigned int tests, failures;

static void __attribute__((constructor)) ktap_start(void)
{
	setvbuf(stdout, NULL, _IOLBF, 0);
	puts("KTAP version 1");
}

bool ktap_check(bool holds, const char *name, ...)
{
	va_list args;

	failures += !holds;
	printf("%s %u ", holds ? "ok" : "not ok", ++tests);
	va_start(args, name);
	vprintf(name, args);
	va_end(args);
	putchar('\n');
	return holds;
}

void ktap_skip(const char *name, const char *reason)
{
	printf("ok %u %s # SKIP %s\n", ++tests, name, reason);
}

void ktap_note(const char *format, ...)
{
	va_list args;

	fputs("# ", stdout);
	va_start(args, format);
	vprintf(format, args);
	va_end(args);
	putchar('\n');
}

int ktap_finish(void)
{
	printf("1..%u\n", tests);
	return failures != 0;
}

/* SplitMix64. */
u64 ktap_random(u64 *state)
{
	u64 bits = *state += 0x9e3779b97f4a7c15ULL;

	bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9ULL;
	bits = (bits ^ bits >> 27) * 0x94d049bb133111ebULL;
	return bits ^ bits >> 31;
}
