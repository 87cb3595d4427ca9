// SPDX-License-Identifier: GPL-2.0
/* What all the runs on a type of core say of each event. */
#include <math.h>

#include "util/json_input.h"
#include "validate/validation.h"

struct tally {
	unsigned int checks; /* counts that had an expectation */
	unsigned int proofs; /* matches that a counter stuck at zero would have failed */
	unsigned int differences;
	bool counted, unverified;

	double worst_ratio; /* of the count to the nearer bound, or its inverse */
	struct json_object *worst_run, *worst;
};

static void add_count(struct tally *tally, struct json_object *run, struct json_object *event)
{
	double count = json_member_number(event, "count");
	double least = json_member_number(event, "expect_min");
	double most = json_member_number(event, "expect_max");
	double ratio;

	tally->counted |= json_member_is(event, "status", "counted");
	tally->unverified |= json_member_is(event, "status", "unverified");
	if (isnan(count) || isnan(least))
		return;
	tally->checks++;
	if (!json_member_is(event, "verdict", "differs")) {
		tally->proofs += least > 0;
		return;
	}
	tally->differences++;
	ratio = count > most ? (count + 1) / (most + 1) : (least + 1) / (fmax(count, 0) + 1);
	if (ratio > tally->worst_ratio) {
		tally->worst_ratio = ratio;
		tally->worst_run = run;
		tally->worst = event;
	}
}

static struct tally tally_of(struct json_object *runs, const struct line *event)
{
	struct tally tally = {};

	json_for_each(run, runs) {
		if (!json_member_is(run, "midr", line_text(event, "midr")))
			continue;
		json_for_each(count, json_member(run, "events", json_type_array))
			if (json_member_is(count, "name", line_text(event, "name")))
				add_count(&tally, run, count);
	}
	return tally;
}

static const char *finding_of(const struct tally *tally, const struct line *event)
{
	if (tally->differences)
		return "differs";
	if (tally->proofs)
		return "faithful";
	if (line_is(event, "status", "unsupported"))
		return "lacking";
	return tally->unverified && !tally->counted ? "unverified" : "unjudged";
}

static void add_worst(struct json_object *entry, const struct tally *tally)
{
	double count = json_member_number(tally->worst, "count");
	double most = json_member_number(tally->worst, "expect_max");
	double bound = count > most ? most : json_member_number(tally->worst, "expect_min");

	json_add_string(entry, "request", json_member_text(tally->worst_run, "request"));
	json_add_double(entry, "count", count);
	json_add_string(entry, "expect", json_member_text(tally->worst, "expect"));
	json_add_double(entry, "by", count - bound);
	json_add_double(entry, "by_percent", 100 * (count - bound) / bound);
}

static bool any_is(struct json_object *document, const char *key, const char *verdict)
{
	json_for_each(entry, json_member(document, key, json_type_array))
		if (json_member_is(entry, "verdict", verdict))
			return true;
	return false;
}

static const char *verdict_of(struct json_object *document)
{
	static const char *const verdicts[] = { "differs", "match" };

	for (size_t i = 0; i < ARRAY_SIZE(verdicts); i++)
		if (any_is(document, "runs", verdicts[i]) ||
		    any_is(document, "cores", verdicts[i]) || any_is(document, "spe", verdicts[i]))
			return verdicts[i];
	return "none";
}

void validation_judge(struct validation *validation)
{
	struct json_object *runs = json_member(validation->document, "runs", json_type_array);
	struct json_object *events = json_add_array(validation->document, "events");

	for_each_line(event, validation->events, "event") {
		struct json_object *entry = json_add_object(events, NULL);
		struct tally tally = tally_of(runs, event);

		json_add_string(entry, "midr", line_get(event, "midr"));
		json_add_string(entry, "cpus", line_get(event, "cpus"));
		json_add_string(entry, "name", line_get(event, "name"));
		json_add_string(entry, "finding", finding_of(&tally, event));
		json_add_uint(entry, "checks", tally.checks);
		json_add_uint(entry, "differences", tally.differences);
		if (tally.worst)
			add_worst(entry, &tally);
	}
	json_add_string(validation->document, "verdict", verdict_of(validation->document));
}
