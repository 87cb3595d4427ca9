// SPDX-License-Identifier: GPL-2.0
/*
 * Runs requests, and checks each result against the interface's rules and a list of claims.
 *
 *   claims [--exact|--lenient] REQUEST CLAIMS [REQUEST CLAIMS]...
 *   claims --print REQUEST PATH...
 *
 * A REQUEST may hold \xHH escapes; "<FILE" reads that file instead. A PATH is KIND.KEY, NAME.KEY,
 * or an event's NAME for its count. CLAIMS are separated by white space:
 *
 *   PATH=WORD  PATH=WORD|WORD  PATH=N  PATH=LOW..HIGH  PATH=LOW..  PATH~"PART"  !PATH
 *
 * A request must succeed unless its claims name result.errno.
 *
 * --exact:   the repeats must also agree, and an expectation must hold the claimed count but
 *            neither half nor twice it.
 * --lenient: for a real core. A count may be off by its expectation's margin. A false claim, or
 *            a request that this machine cannot serve, is a skip.
 */
#include "lib/result.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BLANKS " \t\n"

enum mode {
	PLAIN,
	EXACT,
	LENIENT
};
enum outcome {
	PASS = 0,
	FAIL = 1,
	SKIP = 4
};

static const char *event_field(const struct result *result, const char *name, const char *key)
{
	char path[128];

	snprintf(path, sizeof(path), "%s.%s", name, key);
	return result_get(result, path);
}

static bool is_one_of(const char *value, const char *words)
{
	size_t length = strlen(value);

	for (;; words++) {
		if (!strncmp(words, value, length) && (!words[length] || words[length] == '|'))
			return true;
		words = strchr(words, '|');
		if (!words)
			return false;
	}
}

static bool lies_in(const char *value, const char *range)
{
	long long from, to, low, high;

	return parse_range(value, &from, &to) && parse_range(range, &low, &high) && from >= low &&
	       to <= high;
}

static bool is_sharp(const char *expect, const char *count)
{
	long long n = strtoll(count, NULL, 10), low, high;

	return lies_in(count, expect) && parse_range(expect, &low, &high) &&
	       (n < 8 || (n / 2 < low && n * 2 > high));
}

static bool count_holds(const struct result *result, const char *name, const char *wanted,
			enum mode mode)
{
	const char *count = result_get(result, name);
	const char *expect = event_field(result, name, "expect");

	if (!lies_in(count, wanted))
		return mode == LENIENT && lies_in(wanted, expect) && lies_in(count, expect);
	if (mode != EXACT)
		return true;
	return lies_in(event_field(result, name, "min"), wanted) &&
	       lies_in(event_field(result, name, "max"), wanted) &&
	       (!expect || is_sharp(expect, count));
}

/* Checks the claim at *@cursor, and steps over it. */
static bool claim_holds(const struct result *result, char **cursor, enum mode mode)
{
	char *path = *cursor, *end = path + strcspn(path, "=~" BLANKS);
	const char *wanted, *got;
	char relation = *end;

	*cursor = end + !!relation;
	*end = 0;
	if (*path == '!')
		return !result_get(result, path + 1);
	wanted = relation == '=' || relation == '~' ? take_value(cursor) : NULL;
	if (!wanted)
		errx(2, "the claim about '%s' is malformed", path);
	if (!strchr(path, '.'))
		return count_holds(result, path, wanted, mode);
	got = result_get(result, path);
	if (!got)
		return false;
	return relation == '~' ? !!strstr(got, wanted) :
				 is_one_of(got, wanted) || lies_in(got, wanted);
}

static bool claims_hold(const struct result *result, const char *claims, enum mode mode)
{
	char *copy = strdup(claims), *cursor = copy;
	bool hold = true;

	if (!copy)
		err(1, "strdup");
	while (*(cursor += strspn(cursor, BLANKS))) {
		const char *path = cursor, *claim = claims + (path - copy);

		if (claim_holds(result, &cursor, mode))
			continue;
		printf("# wanted %.*s, got %s\n", (int)(cursor - path) - !cursor[-1], claim,
		       result_get(result, path + (*path == '!')) ?: "none");
		hold = false;
	}
	free(copy);
	return hold;
}

static bool is_beyond_machine(int error)
{
	return error == EOPNOTSUPP || error == ENOMEM || error == E2BIG || error == ERANGE;
}

static enum outcome judge(const struct result *result, bool is_file, const char *claims,
			  enum mode mode)
{
	const char *broken = is_file ? NULL : result_broken_rule(result);

	if (broken) {
		printf("# broken rule: %s\n", broken);
		return FAIL;
	}
	if (result->error && !strstr(claims, "result.errno"))
		return mode == LENIENT && is_beyond_machine(result->error) ? SKIP : FAIL;
	if (claims_hold(result, claims, mode))
		return PASS;
	return mode == LENIENT ? SKIP : FAIL;
}

static void fetch(struct result *result, const char *request)
{
	int fd = *request == '<' ? open_file(request + 1, O_RDONLY) : open_file("run", O_RDWR);
	char *bytes = strdup(request);

	if (!bytes)
		err(1, "strdup");
	if (*request == '<')
		result_read(result, fd);
	else
		result_request(result, fd, bytes, unescape(bytes));
	free(bytes);
	close(fd);
}

static void show(const char *request, const char *text)
{
	printf("# of: %.200s\n", request);
	for (const char *end; (end = strchr(text, '\n')); text = end + 1)
		printf("#   %.*s\n", (int)(end - text), text);
}

static enum outcome check_all(char **pairs, enum mode mode)
{
	enum outcome all = PASS;

	if (!*pairs)
		errx(2, "no request");
	for (; *pairs; pairs += 2) {
		struct result result;
		enum outcome outcome;

		if (!pairs[1])
			errx(2, "no claims about '%s'", pairs[0]);
		fetch(&result, pairs[0]);
		outcome = judge(&result, *pairs[0] == '<', pairs[1], mode);
		if (outcome != PASS)
			show(pairs[0], outcome == FAIL || result.error ? result.text : "");
		if (outcome != PASS && all != FAIL)
			all = outcome;
		result_free(&result);
	}
	return all;
}

/* Prints the fields on one line, between tabs, with "-" for each that is absent. */
static enum outcome print_fields(const char *request, char **paths)
{
	enum outcome outcome = PASS;
	struct result result;

	fetch(&result, request);
	for (; *paths; paths++) {
		const char *value = result_get(&result, *paths);

		printf("%s%c", value ?: "-", paths[1] ? '\t' : '\n');
		if (!value)
			outcome = FAIL;
	}
	result_free(&result);
	return outcome;
}

int main(int argc, char **argv)
{
	if (argc < 3)
		errx(2,
		     "usage: claims [--exact|--lenient] REQUEST CLAIMS... | --print REQUEST PATH...");
	if (!strcmp(argv[1], "--print"))
		return print_fields(argv[2], argv + 3);
	if (!strcmp(argv[1], "--exact"))
		return check_all(argv + 2, EXACT);
	if (!strcmp(argv[1], "--lenient"))
		return check_all(argv + 2, LENIENT);
	return check_all(argv + 1, PLAIN);
}
