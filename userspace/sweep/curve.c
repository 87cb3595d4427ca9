// SPDX-License-Identifier: GPL-2.0
/* Measuring the points of a curve, each within the time for which interrupts may be masked. */
#include "sweep/curve.h"

#include <math.h>

#include "util/alloc.h"

/* Enough that what a window costs to open and close is lost in each access's share. */
#define WINDOW_ACCESSES 16384
#define MAX_ITERATIONS	128
#define COLD_SIZE	8

struct rounds {
	u64 warmups;
	u64 iterations;
};

static u64 clamp(u64 value, u64 least, u64 most)
{
	if (value < least)
		return least;
	return value < most ? value : most;
}

/* Random replacement takes many rounds to push out what was there before. */
static struct rounds rounds_for(const struct curve *curve, const struct point *point)
{
	u64 round = point->size * curve->accesses;
	u64 iterations = clamp(WINDOW_ACCESSES / round, curve->least_iterations, MAX_ITERATIONS);

	if (point->max_accesses)
		iterations = clamp(point->max_accesses / round, 1, iterations);
	return (struct rounds){ (iterations + 1) / 2, iterations };
}

static char *events_of(const struct curve *curve, bool candidates)
{
	struct names events = {};
	char *list;

	names_add(&events, "CPU_CYCLES");
	for (const struct level *level = curve->levels; level < curve->levels + curve->level_count;
	     level++)
		for (size_t i = 0; i < ARRAY_SIZE(level->events); i++)
			if (level->events[i] && (candidates || level->events[i] == level->event))
				names_add(&events, level->events[i]);
	list = names_join(&events, ",");
	names_free(&events);
	return list;
}

static struct listing *ask(const struct curve *curve, const char *request, const char *state,
			   const char *events, u64 size, struct rounds rounds)
{
	return sweep_request(curve->sweep, "%s %s %s=%llu warmups=%llu iterations=%llu events=%s",
			     request, state, curve->size_key, size * curve->unit, rounds.warmups,
			     rounds.iterations, events);
}

static struct figure per_access(const struct listing *result, const char *event, u64 accesses)
{
	double spread = 0, count = event ? result_count(result, event, &spread) : NAN;

	return (struct figure){ count / (double)accesses, spread / (double)accesses };
}

static bool subtract_control(const struct curve *curve, struct point *point, struct rounds rounds)
{
	struct listing *result =
		ask(curve, curve->control, curve->warm, "CPU_CYCLES", point->size, rounds);
	struct figure cycles;

	if (!result)
		return false;
	cycles =
		per_access(result, "CPU_CYCLES", point->size * curve->accesses * rounds.iterations);
	point->control_cycles = cycles.value;
	point->cost.value -= cycles.value;
	point->cost.spread += cycles.spread;
	listing_free(result);
	return true;
}

static bool try_point(const struct curve *curve, struct point *point, struct rounds rounds)
{
	u64 accesses = point->size * curve->accesses * rounds.iterations;
	char *events = events_of(curve, false);
	struct listing *result =
		ask(curve, curve->request, curve->warm, events, point->size, rounds);

	free(events);
	if (!result)
		return false;
	point->cost = per_access(result, "CPU_CYCLES", accesses);
	point->cycles = point->cost.value;
	point->control_cycles = NAN;
	for (size_t i = 0; i < curve->level_count; i++)
		point->misses[i] = per_access(result, curve->levels[i].event, accesses);
	listing_free(result);
	return !*curve->control || subtract_control(curve, point, rounds);
}

/* Fewer rounds come first, and a longer window only when too few would be left. */
static bool make_room(const struct curve *curve, struct point *point, struct rounds tried)
{
	u64 round = point->size * curve->accesses, halved = tried.iterations / 2;

	if (!sweep_window_too_short(curve->sweep))
		return false;
	if (halved < (curve->least_iterations + 3) / 4 && sweep_lengthen_windows(curve->sweep))
		return true;
	point->max_accesses = halved * round;
	return halved;
}

struct point *curve_measure(struct curve *curve, u64 size)
{
	struct point *slot = curve->points, *end = slot + curve->count;
	struct point point = { .size = size };

	while (slot < end && slot->size < size)
		slot++;
	if (slot < end && slot->size == size)
		return slot;
	if (!size || curve->count == CURVE_MAX_POINTS)
		return NULL;
	/* No larger size is faster, so what did not fit there will not fit here. */
	if (slot > curve->points)
		point.max_accesses = slot[-1].max_accesses;
	while (!try_point(curve, &point, rounds_for(curve, &point)))
		if (!make_room(curve, &point, rounds_for(curve, &point)))
			return NULL;
	memmove(slot + 1, slot, (end - slot) * sizeof(*slot));
	*slot = point;
	curve->count++;
	return slot;
}

/* A hypervisor can filter an event that the core advertises, which then counts nothing. */
static void pick_event(struct curve *curve, struct level *level, const struct listing *cold)
{
	for (size_t i = 0; i < ARRAY_SIZE(level->events) && level->events[i] && !level->event;
	     i++) {
		double count = result_count(cold, level->events[i], NULL);

		if (count >= COLD_SIZE / 2.0)
			level->event = level->events[i];
		else if (!isnan(count))
			sweep_note(curve->sweep,
				   "%s counted %.0f in a cold run, so it is not used.",
				   level->events[i], count);
	}
}

bool curve_prepare(struct curve *curve)
{
	const struct rounds once = { 1, 1 };
	struct point point = { .size = COLD_SIZE };
	char *events = events_of(curve, true);
	struct listing *cold;
	bool done;

	do
		cold = ask(curve, curve->request, curve->cold, events, COLD_SIZE, once);
	while (!cold && sweep_window_too_short(curve->sweep) &&
	       sweep_lengthen_windows(curve->sweep));
	free(events);
	if (!cold)
		return false;
	for (size_t i = 0; i < curve->level_count; i++)
		pick_event(curve, &curve->levels[i], cold);
	point.cost = per_access(cold, "CPU_CYCLES", COLD_SIZE * curve->accesses);
	done = !*curve->control || subtract_control(curve, &point, once);
	curve->cold_cost = point.cost.value;
	listing_free(cold);
	return done;
}

struct short_text curve_size_text(const struct curve *curve, u64 size)
{
	struct short_text text = text_size(size * curve->unit);

	if (!strcmp(curve->size_key, "pages"))
		snprintf(text.text, sizeof(text.text), "%llu pages", size * curve->unit);
	return text;
}

struct short_text level_source(const struct level *level)
{
	struct short_text text;

	snprintf(text.text, sizeof(text.text), "from %s", level->event ?: "cycles");
	return text;
}

static double rounded(double value)
{
	return round(value * 1e4) / 1e4;
}

void curve_export(const struct curve *curve, const char *series, const char *const *miss_keys)
{
	for (const struct point *point = curve->points; point < curve->points + curve->count;
	     point++) {
		struct json_object *object = json_add_object(curve->sweep->points, NULL);

		if (series)
			json_add_string(object, "series", series);
		json_add_uint(object, curve->size_key, point->size * curve->unit);
		if (series)
			json_add_uint(object, "lines", point->size * curve->accesses);
		json_add_double(object, "cycles", rounded(point->cycles));
		if (*curve->control) {
			json_add_double(object, "control_cycles", rounded(point->control_cycles));
			json_add_double(object, "excess_cycles", rounded(point->cost.value));
		}
		json_add_double(object, "spread", rounded(point->cost.spread));
		for (size_t i = 0; miss_keys[i]; i++)
			json_add_double(object, miss_keys[i], rounded(point->misses[i].value));
	}
}

void curve_draw(const struct curve *curve, const char *label, struct chart *cycles,
		struct chart *misses)
{
	for (const struct point *point = curve->points; point < curve->points + curve->count;
	     point++) {
		double x = (double)(point->size * curve->unit);

		if (cycles)
			chart_add(cycles, label, x, point->cost.value);
		for (size_t i = 0; i < curve->level_count; i++)
			if (curve->levels[i].event)
				chart_add(misses, curve->levels[i].event, x,
					  point->misses[i].value);
	}
}
