// SPDX-License-Identifier: GPL-2.0
#include "result.h"

#include <ctype.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define READ_SIZE 4096

static void *resize(void *memory, size_t size)
{
	void *resized = realloc(memory, size);

	if (!resized)
		err(1, "realloc");
	return resized;
}

int open_file(const char *name, int flags)
{
	char path[PATH_MAX];
	int fd;

	snprintf(path, sizeof(path), "%s/%s", PMUK_DIR, name);
	fd = open(path, flags);
	if (fd < 0)
		err(1, "%s", path);
	return fd;
}

size_t unescape(char *text)
{
	char *to = text;

	for (const char *from = text; *from; from++) {
		if (*from != '\\' || !from[1]) {
			*to++ = *from;
		} else if (from[1] == 'x' && isxdigit(from[2]) && isxdigit(from[3])) {
			const char digits[] = { from[2], from[3], 0 };

			*to++ = (char)strtol(digits, NULL, 16);
			from += 3;
		} else {
			*to++ = *++from;
		}
	}
	*to = 0;
	return to - text;
}

char *take_value(char **cursor)
{
	char *value = *cursor;
	bool quoted = *value == '"';
	char *end = value + strcspn(value, " \t\n");

	if (quoted) {
		for (end = ++value; *end != '"'; end += *end == '\\' && end[1] ? 2 : 1) {
			if (!*end)
				return NULL;
		}
		*end++ = 0;
		if (*end && !isspace(*end))
			return NULL;
		unescape(value);
	}
	*cursor = end + !!*end;
	*end = 0;
	return value;
}

static bool parse_line(struct line *line, char *text)
{
	*line = (struct line){ .kind = strsep(&text, " ") };
	while (text && *(text += strspn(text, " "))) {
		struct field field = { .key = strsep(&text, "=") };

		if (!text || strchr(field.key, ' ') || line_get(line, field.key))
			return false;
		field.value = take_value(&text);
		if (!field.value || line->nr_fields == MAX_FIELDS)
			return false;
		line->fields[line->nr_fields++] = field;
	}
	return *line->kind && line->nr_fields;
}

static char *read_all(int fd)
{
	char *text = NULL;
	size_t size = 0;
	ssize_t got;

	do {
		text = resize(text, size + READ_SIZE + 1);
		got = read(fd, text + size, READ_SIZE);
		if (got < 0)
			err(1, "read");
		size += got;
	} while (got);
	text[size] = 0;
	for (size_t i = 0; i < size; i++) {
		if (text[i] != '\n' && (text[i] < ' ' || text[i] > '~'))
			errx(1, "byte %zu is not text in: %s", i, text);
	}
	return text;
}

void result_read(struct result *result, int fd)
{
	size_t capacity = 1;
	char *rest;

	*result = (struct result){ .text = read_all(fd) };
	for (rest = result->text; (rest = strchr(rest, '\n')); rest++)
		capacity++;
	result->lines = resize(NULL, capacity * sizeof(*result->lines));
	result->words = strdup(result->text);
	if (!result->words)
		err(1, "strdup");
	for (rest = result->words; *rest;) {
		char *text = strsep(&rest, "\n");

		if (!rest || !parse_line(&result->lines[result->nr_lines++], text))
			errx(1, "line %zu is malformed in: %s", result->nr_lines, result->text);
	}
}

void result_request(struct result *result, int fd, const char *request, size_t size)
{
	ssize_t written = write(fd, request, size);
	int error = written < 0 ? errno : 0;

	if (!error && (size_t)written != size)
		errx(1, "a write of %zu bytes took %zd", size, written);
	result_read(result, fd);
	result->error = error;
}

void result_free(struct result *result)
{
	free(result->text);
	free(result->words);
	free(result->lines);
}

const char *line_get(const struct line *line, const char *key)
{
	for (size_t i = 0; i < line->nr_fields; i++) {
		if (!strcmp(line->fields[i].key, key))
			return line->fields[i].value;
	}
	return NULL;
}

static bool spells(const char *word, const char *text, size_t length)
{
	return word && !strncmp(word, text, length) && !word[length];
}

const char *result_get(const struct result *result, const char *path)
{
	size_t length = strcspn(path, ".");

	for (size_t i = 0; i < result->nr_lines; i++) {
		const struct line *line = &result->lines[i];

		if (spells(line->kind, path, length) ||
		    spells(line_get(line, "name"), path, length))
			return line_get(line, path[length] ? path + length + 1 : "count");
	}
	return NULL;
}

bool parse_range(const char *text, long long *low, long long *high)
{
	char *end;

	if (!text || !*text)
		return false;
	*low = strtoll(text, &end, 10);
	*high = *low;
	if (strncmp(end, "..", 2) != 0)
		return !*end;
	if (end == text)
		*low = LLONG_MIN;
	text = end + 2;
	*high = strtoll(text, &end, 10);
	if (end == text)
		*high = LLONG_MAX;
	return !*end;
}
