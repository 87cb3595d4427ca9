// SPDX-License-Identifier: GPL-2.0
/* Splitting a request line, and suggesting what a misspelt word meant. */
#include <stdlib.h>

#include "lib/request.h"
#include "property.h"

#define TRIES 20000

static const char *const keys[] = { "pages", "iterations", "stride", "flush", "max_window_us" };
static struct pmuk_request request;
static struct pmuk_error error;

/* Splits an exact copy, so that the sanitizer sees any read beyond the line. */
static int split(const char *line, size_t len)
{
	char *copy = malloc(len ?: 1);
	int status;

	if (!copy)
		abort();
	memcpy(copy, line, len);
	memset(&request, 0xa5, sizeof(request));
	error.message[0] = 0;
	status = pmuk_request_split(&request, copy, len, &error);
	free(copy);
	return status;
}

static int parse(const char *line, size_t len)
{
	int status = split(line, len);

	for (size_t i = 0; !status && i < ARRAY_SIZE(keys); i++)
		pmuk_request_take(&request, keys[i]);
	return status ?: pmuk_request_finish(&request, &error);
}

static bool is_refused(const char *line, const char *part)
{
	if (parse(line, strlen(line)) == -EINVAL && strstr(error.message, part))
		return true;
	ktap_note("'%s': %s", line, error.message);
	return false;
}

static void add_blanks(struct pmuk_text *line, u64 least, u64 *seed)
{
	for (u64 n = least + ktap_random(seed) % 3; n; n--)
		pmuk_text_add(line, "%c", ktap_random(seed) & 1 ? ' ' : '\t');
}

static void add_in_any_case(struct pmuk_text *line, const char *word, u64 *seed)
{
	for (; *word; word++)
		pmuk_text_add(line, "%c", ktap_random(seed) & 1 ? toupper(*word) : *word);
}

static bool any_layout_reads_the_same(u64 *seed)
{
	static const char *const endings[] = { "", "\n", "\r\n" };
	u64 given = ktap_random(seed), first = ktap_random(seed) % ARRAY_SIZE(keys);
	char buf[256];
	struct pmuk_text line = { .buf = buf, .size = sizeof(buf) };

	add_blanks(&line, 0, seed);
	add_in_any_case(&line, "dtlb_store", seed);
	for (size_t n = 0; n < ARRAY_SIZE(keys); n++) {
		size_t i = (first + n) % ARRAY_SIZE(keys);

		if (!(given & BIT(i)))
			continue;
		add_blanks(&line, 1, seed);
		add_in_any_case(&line, keys[i], seed);
		pmuk_text_add(&line, "=%zu", i + 1);
	}
	add_blanks(&line, 0, seed);
	pmuk_text_add(&line, "%s", endings[ktap_random(seed) % ARRAY_SIZE(endings)]);
	if (split(buf, line.len) || strcasecmp(request.name, "dtlb_store") != 0)
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		const struct pmuk_param param = PMUK_NUMBER(keys[i], PMUK_OWN0, 1, 99, 42);
		u64 value;

		if (pmuk_request_take_param(&request, &param, &value, &error) ||
		    value != (given & BIT(i) ? i + 1 : 42))
			return false;
	}
	return !pmuk_request_finish(&request, &error);
}

static bool any_bytes_get_an_answer(u64 *seed)
{
	static const char *const pieces[] = { " ", " ",	     "=",  "a",	 "b",
					      "1", "pages=", "\t", "%s", "\"" };
	size_t wanted = ktap_random(seed) % (2 << ktap_random(seed) % 11);
	char buf[2 * PMUK_MAX_REQUEST + 8];
	struct pmuk_text line = { .buf = buf, .size = sizeof(buf) };
	int status;

	while (line.len < wanted)
		pmuk_text_add(&line, "%s", pieces[ktap_random(seed) % ARRAY_SIZE(pieces)]);
	if (line.len && ktap_random(seed) % 4 == 0)
		buf[ktap_random(seed) % line.len] = (char)ktap_random(seed);
	status = parse(buf, line.len);
	if (line.len > PMUK_MAX_REQUEST)
		return status == -E2BIG;
	return status ? (status == -EINVAL || status == -E2BIG) && error.message[0] :
			!memchr(buf, 0, line.len);
}

static bool only_text_is_taken(void)
{
	for (int byte = 0; byte < 256; byte++) {
		const char line[] = { 'a', ' ', 'k', '=', 'v', (char)byte, 'k', 'k', '=', 'v' };
		bool text = byte == '\t' || (byte >= ' ' && byte <= '~');

		if (byte != '\r' && !split(line, sizeof(line)) != text) {
			ktap_note("byte %#x: %s", byte, error.message);
			return false;
		}
	}
	return true;
}

static bool many_keys_are_refused(void)
{
	char buf[PMUK_MAX_REQUEST];
	struct pmuk_text line = { .buf = buf, .size = sizeof(buf) };

	pmuk_text_add(&line, "empty");
	for (int i = 0; i < PMUK_MAX_KEYS; i++)
		pmuk_text_add(&line, " k%d=1", i);
	if (split(buf, line.len))
		return false;
	pmuk_text_add(&line, " last=1");
	return split(buf, line.len) && error.message[0];
}

/* One letter dropped, doubled, changed, or swapped with the next. */
static bool one_slip_is_put_right(u64 *seed)
{
	const char *key = keys[ktap_random(seed) % ARRAY_SIZE(keys)];
	int at = (int)(ktap_random(seed) % (strlen(key) - 1));
	const char slips[][3] = { { key[at + 1] },
				  { key[at], key[at], key[at + 1] },
				  { 'q', key[at + 1] },
				  { key[at + 1], key[at] } };
	char line[64], advice[64];

	snprintf(line, sizeof(line), "empty %.*s%.3s%s=1", at, key, slips[ktap_random(seed) % 4],
		 key + at + 2);
	snprintf(advice, sizeof(advice), "did you mean %s", key);
	return is_refused(line, advice);
}

int main(void)
{
	ktap_check(for_all_seeds(any_layout_reads_the_same, TRIES),
		   "case, blanks, order and line ends make no difference");
	ktap_check(for_all_seeds(any_bytes_get_an_answer, TRIES),
		   "any bytes are taken, or refused with a message");
	ktap_check(only_text_is_taken(), "only printable text and tabs are taken");
	ktap_check(pmuk_request_split(&request, NULL, PMUK_MAX_REQUEST + 1, &error) == -E2BIG,
		   "a line that is too long is not even read");
	ktap_check(is_refused("", "empty") && is_refused(" \t\r\n", "empty"),
		   "an empty line is refused");
	ktap_check(is_refused("a pages", "pages") && is_refused("a =7", "=7") &&
			   is_refused("a pages=1 PAGES=1", "twice"),
		   "each further word is a key, given once, and its value");
	ktap_check(many_keys_are_refused(), "more keys than fit are refused");
	ktap_check(is_refused("a zzzzzz=1", "max_window_us") && !strstr(error.message, "mean"),
		   "a key like no other gets the list of keys, and no guess");
	ktap_check(for_all_seeds(one_slip_is_put_right, TRIES), "one slip in a key is put right");
	return ktap_finish();
}
