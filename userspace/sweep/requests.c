// SPDX-License-Identifier: GPL-2.0
/* What all sweeps share: sending requests, and keeping what was found. */
#include <math.h>

#include "output/table.h"
#include "sweep/sweep.h"
#include "util/alloc.h"
#include "util/debugfs.h"

#define DEFAULT_REPEATS	  5
#define LONGEST_WINDOW_US 10000

static char *complete(const struct sweep *sweep, const char *text)
{
	struct names words = {};
	char *request;

	names_split(&words, text, " ");
	for (size_t i = 0; i < sweep->words.count; i++) {
		const char *word = sweep->words.items[i];
		char *key = xasprintf(" %.*s=", (int)strcspn(word, "="), word);

		if (!strcasestr(text, key))
			names_add(&words, word);
		free(key);
	}
	words_set(&words, "cpu", "%u", sweep->cpu);
	if (!words_get(&words, "repeats"))
		words_set(&words, "repeats", "%d", DEFAULT_REPEATS);
	if (sweep->long_windows)
		words_set(&words, "max_window_us", "%d", LONGEST_WINDOW_US);
	request = names_join(&words, " ");
	names_free(&words);
	return request;
}

struct listing *sweep_request(struct sweep *sweep, const char *format, ...)
{
	char text[512], *request;
	struct listing *result;
	va_list args;

	if (sweep->failed)
		return NULL;
	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	if (sweep->planned_requests <= ++sweep->requests)
		sweep->planned_requests = sweep->requests + 1;
	progress_update(sweep->stage ?: sweep->kind->title, sweep->requests,
			sweep->planned_requests);

	request = complete(sweep, text);
	result = sweep->send(request);
	free(request);
	listing_free(sweep->refusal);
	sweep->refusal = result && result_errno(result) ? result : NULL;
	sweep->failed = !result;
	if (sweep_refused_for(sweep, "ENODEV") || sweep_refused_for(sweep, "EINTR"))
		sweep_fail(sweep);
	if (!result || sweep->refusal)
		return NULL;
	if (!json_object_object_get(sweep->document, "system"))
		json_add_line(sweep->document, "system", listing_find(result, "system"));
	return result;
}

const char *sweep_refusal(const struct sweep *sweep)
{
	return sweep->refusal ? line_text(listing_find(sweep->refusal, "result"), "message") : "";
}

bool sweep_refused_for(const struct sweep *sweep, const char *error)
{
	return sweep->refusal && !strcmp(result_errno(sweep->refusal), error);
}

bool sweep_window_too_short(const struct sweep *sweep)
{
	return sweep_refused_for(sweep, "E2BIG") && strstr(sweep_refusal(sweep), "max_window_us");
}

bool sweep_lengthen_windows(struct sweep *sweep)
{
	if (sweep->long_windows || words_get(&sweep->words, "max_window_us"))
		return false;
	sweep->long_windows = true;
	sweep_note(sweep,
		   "The largest sizes needed max_window_us=%d. Give that key to set a limit.",
		   LONGEST_WINDOW_US);
	return true;
}

void sweep_fail(struct sweep *sweep)
{
	progress_clear();
	if (!sweep->failed && sweep->refusal)
		result_explain(sweep->refusal);
	sweep->failed = true;
}

double result_count(const struct listing *result, const char *name, double *spread)
{
	const struct line *event = listing_lookup(result, "event", "name", name);
	s64 count, least, most;

	if (!line_s64(event, "count", &count) || !line_s64(event, "min", &least) ||
	    !line_s64(event, "max", &most))
		return NAN;
	if (spread)
		*spread = (double)(most - least);
	return (double)count;
}

struct outcome outcome_of(double value, const char *how, ...)
{
	struct outcome outcome = { .value = value };
	va_list args;

	va_start(args, how);
	vsnprintf(outcome.reason, sizeof(outcome.reason), how, args);
	va_end(args);
	return outcome;
}

void sweep_found(struct sweep *sweep, struct found found)
{
	sweep->found[sweep->found_count++] = found;
}

void sweep_note(struct sweep *sweep, const char *format, ...)
{
	char text[512];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	names_add_once(&sweep->notes, text);
}

struct chart *sweep_chart(struct sweep *sweep, const char *title, const char *x_label)
{
	struct chart *chart = &sweep->charts[sweep->chart_count++];

	*chart = (struct chart){ .title = title, .x_label = x_label };
	return chart;
}

static void add_found(struct sweep *sweep)
{
	/* Every sweep has these, so that a script need not ask which one it is reading. */
	static const char *const sizes[] = { "l1d_tlb_entries", "l1i_tlb_entries", "l2_tlb_entries",
					     "l1d_bytes", "l2_bytes" };
	struct json_object *values = json_add_object(sweep->document, "found");
	struct json_object *spreads = json_add_object(sweep->document, "spread");
	struct json_object *methods = json_add_object(sweep->document, "methods");
	struct json_object *reasons = json_add_object(sweep->document, "reasons");

	for (const struct found *found = sweep->found; found < sweep->found + sweep->found_count;
	     found++) {
		bool known = !isnan(found->outcome.value);

		json_add_double(values, found->key, found->outcome.value);
		json_add_string(known ? methods : reasons, found->key, found->outcome.reason);
		if (known)
			json_add_double(spreads, found->key, found->spread);
	}
	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++) {
		if (json_object_object_get_ex(values, sizes[i], NULL))
			continue;
		json_add_null(values, sizes[i]);
		json_add_string(reasons, sizes[i], "this sweep does not measure it");
	}
}

static void add_params(struct sweep *sweep)
{
	char *words = names_join(&sweep->words, " ");
	struct listing *given = listing_parse(xasprintf("params %s", words));

	sweep->params = json_add_line(sweep->document, "params", listing_find(given, "params"));
	if (sweep->max)
		json_add_uint(sweep->params, "max", sweep->max);
	listing_free(given);
	free(words);
}

bool sweep_run(struct sweep *sweep)
{
	struct json_object *notes;

	sweep->document = json_document("sweep");
	sweep->points = json_object_new_array();
	json_add_string(sweep->document, "sweep", sweep->kind->name);
	add_params(sweep);
	sweep->kind->run(sweep);
	progress_clear();

	add_found(sweep);
	notes = json_add_array(sweep->document, "notes");
	for (size_t i = 0; i < sweep->notes.count; i++)
		json_add_string(notes, NULL, sweep->notes.items[i]);
	json_add_uint(sweep->document, "requests", sweep->requests);
	json_add(sweep->document, "points", sweep->points);
	return !sweep->failed;
}

void sweep_free(struct sweep *sweep)
{
	for (size_t i = 0; i < sweep->chart_count; i++)
		chart_free(&sweep->charts[i]);
	if (sweep->table)
		table_free(sweep->table);
	json_object_put(sweep->document);
	listing_free(sweep->refusal);
	names_free(&sweep->notes);
	names_free(&sweep->words);
}
