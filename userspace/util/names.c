// SPDX-License-Identifier: GPL-2.0
#include "util/names.h"

#include "util/alloc.h"

void names_add(struct names *names, const char *name)
{
	names->items = xgrow(names->items, &names->capacity, names->count + 1, sizeof(char *));
	names->items[names->count++] = xstrdup(name);
}

bool names_has(const struct names *names, const char *name)
{
	for (size_t i = 0; i < names->count; i++)
		if (!strcasecmp(names->items[i], name))
			return true;
	return false;
}

void names_add_once(struct names *names, const char *name)
{
	if (!names_has(names, name))
		names_add(names, name);
}

void names_split(struct names *names, const char *text, const char *separators)
{
	char *copy = xstrdup(text), *rest = copy;

	while (rest) {
		const char *part = strsep(&rest, separators);

		if (*part)
			names_add(names, part);
	}
	free(copy);
}

char *names_join(const struct names *names, const char *separator)
{
	size_t size = 1;
	char *text, *end;

	for (size_t i = 0; i < names->count; i++)
		size += strlen(separator) + strlen(names->items[i]);
	text = xcalloc(size, 1);
	end = text;
	for (size_t i = 0; i < names->count; i++)
		end = stpcpy(stpcpy(end, i ? separator : ""), names->items[i]);
	return text;
}

void names_free(struct names *names)
{
	for (size_t i = 0; i < names->count; i++)
		free(names->items[i]);
	free(names->items);
	*names = (struct names){};
}
