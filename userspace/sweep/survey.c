// SPDX-License-Identifier: GPL-2.0
/* Choosing the sizes to measure: a coarse pass, then closer around each knee. */
#include <math.h>

#include "sweep/curve.h"

/* The smallest steps that count as a level's. */
#define LEAST_MISSES 0.3
#define LEAST_CYCLES 0.75

/* The part of a step's height up to which its misses still grow in a straight line. */
#define RAMP_TOP 0.35

/* A fit whose error is a larger part of the step's height places no knee. */
#define MAX_ERROR 0.08

/* At this many times its size, a level misses 98% even under random replacement. */
#define PLATEAU 4

#define RAMP_POINTS    5
#define MAX_REFITS     3
#define MIN_FIT_POINTS 3

static struct figure signal_of(const struct curve *curve, const struct level *level,
			       const struct point *point)
{
	return level->event ? point->misses[level - curve->levels] : point->cost;
}

/* The level's signal at the sizes from @first to @last. Returns how many there are. */
static size_t gather(const struct curve *curve, const struct level *level, u64 first, u64 last,
		     bool coarse, struct reading *readings)
{
	size_t count = 0;

	for (const struct point *point = curve->points; point < curve->points + curve->count;
	     point++) {
		struct figure signal = signal_of(curve, level, point);

		if (point->size >= first && point->size <= last && !isnan(signal.value) &&
		    (point->coarse || !coarse))
			readings[count++] =
				(struct reading){ point->size, signal.value, signal.spread };
	}
	return count;
}

/* Returns how many levels, from the first, have a step. In cycles the steps come in order. */
static size_t find_steps(struct curve *curve)
{
	struct reading readings[CURVE_MAX_POINTS];
	size_t found = 0;

	for (size_t i = 0; i < curve->level_count; i++) {
		struct level *level = &curve->levels[i];
		size_t count = gather(curve, level, 0, curve->last, true, readings);
		u64 after = i && !level->event ? level[-1].step.steepest * 3 / 2 : 0;

		if ((!level->event && found < i) ||
		    !step_find(readings, count, level->event ? LEAST_MISSES : LEAST_CYCLES, after,
			       &level->step))
			level->step = (struct step){};
		else if (found == i)
			found++;
	}
	return found;
}

/* 2, 3, 4, 6, 8, 12, ... */
static u64 next_size(u64 size)
{
	return size & (size - 1) ? size / 3 * 4 : size + (size + 1) / 2;
}

static void coarse_pass(struct curve *curve)
{
	const struct level *last = &curve->levels[curve->sought_levels - 1];

	for (u64 size = curve->first; size <= curve->last; size = next_size(size)) {
		struct point *point = curve_measure(curve, size);

		if (!point && !curve->count)
			sweep_fail(curve->sweep);
		else if (!point)
			sweep_note(curve->sweep, "The curve ends before %s, which was refused: %s.",
				   curve_size_text(curve, size).text, sweep_refusal(curve->sweep));
		if (!point)
			return;
		point->coarse = true;
		if (find_steps(curve) >= curve->sought_levels && !curve->sweep->max &&
		    3 * size >= 2 * PLATEAU * last->step.steepest)
			return;
	}
}

/* How far up its step the level is at @size; NAN if that cannot be measured. */
static double height_at(struct curve *curve, const struct level *level, u64 size)
{
	const struct point *point = curve_measure(curve, size);
	const struct step *step = &level->step;

	return point ? (signal_of(curve, level, point).value - step->low) /
			       (step->high - step->low) :
		       NAN;
}

/* A size just past RAMP_TOP: the very first, where the step is too steep for any other. */
static u64 find_ramp_top(struct curve *curve, const struct level *level)
{
	u64 below = level->step.foot, above = next_size(below);

	while (above < level->step.steepest && !(height_at(curve, level, above) >= RAMP_TOP)) {
		below = above;
		above = next_size(above);
	}
	while (above - below > 1 && height_at(curve, level, above) > RAMP_TOP + 0.05) {
		u64 middle = below + (above - below) / 2;

		if (height_at(curve, level, middle) < RAMP_TOP - 0.05)
			below = middle;
		else
			above = middle;
	}
	return above;
}

static bool fit(struct curve *curve, struct level *level, u64 first, u64 top)
{
	struct reading readings[CURVE_MAX_POINTS];
	size_t straight = gather(curve, level, first, top, false, readings);

	if (straight < MIN_FIT_POINTS)
		return false;
	level->knee =
		knee_fit(readings, straight,
			 gather(curve, level, first, top * 8 / 5, false, readings), &level->step);
	return true;
}

/* The smallest size on the plateau below @level that the level before it no longer shapes. */
static u64 floor_start(const struct curve *curve, const struct level *level, u64 top)
{
	u64 first = top * 2 / 5, settled;

	if (level == curve->levels || level->event)
		return first;
	settled = level[-1].step.steepest * 2;
	if (settled > top * 2 / 3)
		settled = top * 2 / 3;
	return first > settled ? first : settled;
}

static bool refine(struct curve *curve, struct level *level)
{
	u64 top = find_ramp_top(curve, level), first = floor_start(curve, level, top), knee;

	curve_measure(curve, first + (top - first) / 3);
	curve_measure(curve, first + (top - first) * 2 / 3);
	if (!fit(curve, level, first, top))
		return false;
	knee = level->knee.size;
	curve_measure(curve, knee - knee / 6);
	curve_measure(curve, knee - knee / 14);
	for (u64 i = 0; i < RAMP_POINTS; i++)
		curve_measure(curve, knee + (top - knee) * i / RAMP_POINTS);
	/* A sharp knee is confirmed by the sizes on either side of it. */
	for (size_t i = 0, fitted = 0; curve->count > fitted; i++) {
		fitted = curve->count;
		fit(curve, level, first, top);
		if (i == MAX_REFITS || level->knee.spread > level->knee.size / 50)
			break;
		curve_measure(curve, level->knee.size);
		curve_measure(curve, level->knee.size + 1);
	}
	return level->knee.error < MAX_ERROR;
}

static struct outcome size_of(struct curve *curve, struct level *level)
{
	const struct point *end = &curve->points[curve->count ? curve->count - 1 : 0];
	const struct level *before = level > curve->levels ? level - 1 : NULL;

	if (curve->count < MIN_FIT_POINTS)
		return no_outcome("too few sizes could be measured");
	if (!level->event && isnan(end->cost.value))
		return no_outcome("neither its misses nor cycles are counted here");
	if (!level->step.steepest)
		return no_outcome("no knee in %s up to %s", level->event ?: "cycles",
				  curve_size_text(curve, end->size).text);
	if (before && !level->event && isnan(before->size.value))
		return no_outcome("cycles cannot place it while the level before it is unknown");
	if (!refine(curve, level))
		return no_outcome("%s rises near %s, but too unevenly to place a knee",
				  level->event ?: "the time",
				  curve_size_text(curve, level->step.steepest).text);
	/* Such a knee is the earlier level's, showing through one that is no larger. */
	if (before && (double)level->knee.size < 1.2 * before->size.value)
		return no_outcome(
			"its misses start with those of the level before it, which hides it");
	return outcome_of((double)level->knee.size, "%s", level_source(level).text);
}

/* One step in cycles that is as high as a miss of every level may be any level's. */
static void doubt_lone_step(struct curve *curve)
{
	struct level *first = curve->levels, *second = first + 1;

	if (curve->level_count < 2 || first->event || isnan(first->size.value) ||
	    !isnan(second->size.value) ||
	    first->step.high - first->step.low < 0.6 * (curve->cold_cost - first->step.low))
		return;
	first->size = no_outcome(
		"the only step, at %s, costs as much as a cold miss: cycles cannot tell its level",
		curve_size_text(curve, first->knee.size).text);
}

static const struct point *coarse_below(const struct curve *curve, double size)
{
	const struct point *found = curve->points;

	for (const struct point *point = found; point < curve->points + curve->count; point++)
		if (point->coarse && (double)point->size <= size)
			found = point;
	return found;
}

/* The part of the accesses that miss the level: all, as far as cycles can tell. */
static double miss_ratio(const struct curve *curve, size_t index, const struct point *point)
{
	/* What is counted at the smallest size is stray accesses, which take no time. */
	if (curve->levels[index].event)
		return fmin(point->misses[index].value - curve->points[0].misses[index].value, 1);
	return 1;
}

/* Under random replacement, later levels miss a little on the plateau too. */
static double later_misses_cost(const struct curve *curve, size_t index, const struct point *point)
{
	double sum = 0;

	for (size_t i = index + 1; i < curve->level_count; i++) {
		const struct level *level = &curve->levels[i];
		double extra = level->miss_cost.value - level[-1].miss_cost.value;

		if (level->event && !isnan(extra))
			sum += extra * miss_ratio(curve, i, point);
	}
	return sum;
}

/* On the plateau after a level, the cost is that of a hit, plus each level's share of misses. */
static struct outcome miss_cost_of(struct curve *curve, size_t index)
{
	struct level *level = &curve->levels[index];
	double next = index + 1 < curve->level_count ? level[1].size.value : NAN;
	const struct point *point =
		coarse_below(curve, fmin(1.2 * PLATEAU * level->size.value, 0.8 * next));
	double explained = curve->hit_cost.value, cost = explained, extra;

	if (isnan(level->size.value))
		return no_outcome("its knee was not found");
	for (size_t i = 0; i < index; i++) {
		explained +=
			(curve->levels[i].miss_cost.value - cost) * miss_ratio(curve, i, point);
		cost = curve->levels[i].miss_cost.value;
	}
	if (isnan(explained))
		return isnan(curve->hit_cost.value) ? curve->hit_cost : level[-1].miss_cost;
	explained += later_misses_cost(curve, index, point);
	extra = (point->cost.value - explained) / miss_ratio(curve, index, point);
	if (level->event ? !(miss_ratio(curve, index, point) >= LEAST_MISSES) :
			   point->size < level->step.steepest ||
				   point->cost.value < level->step.high - 0.1 * extra ||
				   (point->size > level->step.steepest &&
				    point->cost.value - coarse_below(curve, (double)point->size - 1)
								->cost.value >
					    0.1 * extra))
		return no_outcome("the curve does not level off after its knee");
	if (round(extra * 100) < 0)
		return no_outcome(
			"its misses seem to save time: something else changes with the size");
	level->miss_cost_spread = point->cost.spread;
	return outcome_of(round((cost + extra) * 100) / 100, "at %s",
			  curve_size_text(curve, point->size).text);
}

static struct outcome hit_cost_of(const struct curve *curve)
{
	const struct point *point = coarse_below(curve, curve->levels[0].size.value / 3);

	if (isnan(point->cost.value))
		return no_outcome("cycles are not counted here");
	if (isnan(curve->levels[0].size.value))
		return no_outcome("the first level's knee was not found");
	return outcome_of(round(point->cost.value * 100) / 100, "at %s",
			  curve_size_text(curve, point->size).text);
}

void curve_survey(struct curve *curve)
{
	coarse_pass(curve);
	for (size_t i = 0; i < curve->level_count; i++) {
		curve->levels[i].size = size_of(curve, &curve->levels[i]);
		curve->levels[i].miss_cost.value = NAN;
	}
	doubt_lone_step(curve);
	curve->hit_cost = hit_cost_of(curve);
	/* Each level's cost depends a little on the next's, which the first pass finds. */
	for (int pass = 0; pass < 2; pass++)
		for (size_t i = 0; i < curve->level_count; i++)
			curve->levels[i].miss_cost = miss_cost_of(curve, i);
}
