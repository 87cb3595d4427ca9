// SPDX-License-Identifier: GPL-2.0
/*
 * A loop over N items misses nothing in a store of C entries up to N = C. Beyond that, its misses
 * a round grow in a straight line at first, whatever the policy: by the ways plus one for each
 * further item under LRU, by two under random replacement, by one under an ideal policy. So C is
 * where that line meets the floor. A threshold on the miss ratio would depend on the policy.
 *
 * Stray fills round the corner off into a hyperbola, whose asymptotes still meet at C. Under
 * random replacement they round it so far that its foot alone would place C poorly; there the
 * whole ramp is known, and is fitted instead.
 */
#include "sweep/knee.h"

#include <math.h>

/* A step is at least this part of the plateau below it. */
#define LEAST_RELATIVE_RISE 0.25

/* Errors below this part of a step's height are those of a window's first round. */
#define NEGLIGIBLE_ERROR 0.004

#define EXACT_ERROR 0.001

/* Up to this error, a whole ramp is taken to be that of random replacement. */
#define RANDOM_ERROR 0.015

#define GRID_STEPS 12

/* The median of a reading and its neighbours, which removes a lone spike and keeps a step. */
static double smoothed(const struct reading *readings, size_t count, size_t i)
{
	double value = readings[i].value, before, after;

	if (i + 1 == count)
		return value;
	after = readings[i + 1].value;
	before = i ? readings[i - 1].value : after;
	return fmax(fmin(before, value), fmin(fmax(before, value), after));
}

static double rise(const struct reading *readings, size_t count, size_t i)
{
	return smoothed(readings, count, i + 1) - smoothed(readings, count, i);
}

/* Follows the curve up from @foot, until it levels off or a new step starts. Returns the top. */
static size_t climb(const struct reading *readings, size_t count, size_t foot, size_t *steepest)
{
	double last = rise(readings, count, foot), peak = last;
	size_t top = foot + 1;

	*steepest = top;
	for (; top + 1 < count; top++) {
		double next = rise(readings, count, top);

		if (next < 0.03 * peak || (last < 0.4 * peak && next > 1.2 * last))
			break;
		if (next > peak) {
			peak = next;
			*steepest = top + 1;
		}
		last = next;
	}
	return top;
}

bool step_find(const struct reading *readings, size_t count, double least, u64 after,
	       struct step *step)
{
	for (size_t foot = 0, top; foot + 2 < count; foot = top) {
		double height, noise;
		size_t steepest;

		top = foot + 1;
		if (rise(readings, count, foot) < least / 6)
			continue;
		top = climb(readings, count, foot, &steepest);
		*step = (struct step){
			.foot = readings[foot].size,
			.steepest = readings[steepest].size,
			.low = smoothed(readings, count, foot),
			.high = smoothed(readings, count, top),
		};
		height = step->high - step->low;
		noise = fmin(readings[foot].spread, readings[top].spread);
		/* A later reading must bear the step out, and the curve must not come back. */
		if (step->steepest > after && steepest + 1 < count &&
		    height >= fmax(fmax(least, 2 * noise), LEAST_RELATIVE_RISE * step->low) &&
		    smoothed(readings, count, top + 2 < count ? top + 2 : count - 1) >
			    step->low + height / 2)
			return true;
	}
	return false;
}

/* The misses per access at @load times the size, with @strays stray fills an access. */
typedef double (*miss_ratio)(double load, double strays);

static double rounded_corner(double load, double strays)
{
	return (load - 1 + sqrt((load - 1) * (load - 1) + 2 * strays * load)) / 2 / load;
}

/* An entry hits if it survives a round's fills: 1 - r = exp(-(r + strays) * load). */
static double random_replacement(double load, double strays)
{
	double ratio = 1, change = 1;

	for (int i = 0; i < 20 && change > 1e-4; i++) {
		double survival = exp(-(ratio + strays) * load);

		change = (ratio - 1 + survival) / (1 - load * survival);
		ratio -= change;
	}
	return ratio;
}

struct data {
	const struct reading *readings;
	size_t count;
	double height;
	miss_ratio shape;
};

struct fit {
	u64 size;
	double strays;
	double scale;
	double error;
};

/* The floor and the scale follow by linear regression. */
static struct fit fit_at(const struct data *data, u64 size, double strays)
{
	double sx = 0, sy = 0, sxx = 0, sxy = 0, syy = 0, count = (double)data->count;
	struct fit fit = { size, strays, 0, INFINITY };

	for (size_t i = 0; i < data->count; i++) {
		double x = data->shape((double)data->readings[i].size / (double)size, strays);
		double y = data->readings[i].value / data->height;

		sx += x;
		sy += y;
		sxx += x * x;
		sxy += x * y;
		syy += y * y;
	}
	sxx -= sx * sx / count;
	sxy -= sx * sy / count;
	syy -= sy * sy / count;
	if (sxx > 0 && sxy > 0) {
		fit.scale = sxy / sxx;
		fit.error = sqrt(fmax(syy - fit.scale * sxy, 0) / count);
	}
	return fit;
}

/* Searches the sizes on ever finer grids. */
static struct fit best_fit(const struct data *data, double strays)
{
	u64 first = data->readings[0].size, last = data->readings[data->count - 1].size - 1;
	struct fit best = fit_at(data, first, strays);

	for (u64 stride = 0; stride != 1 && first <= last;) {
		stride = (last - first) / GRID_STEPS + 1;
		for (u64 size = first; size <= last; size += stride) {
			struct fit fit = fit_at(data, size, strays);

			if (fit.error < best.error)
				best = fit;
		}
		if (best.size > first + stride)
			first = best.size - stride;
		if (best.size + stride < last)
			last = best.size + stride;
	}
	return best;
}

static struct fit best_with_strays(const struct data *data)
{
	static const double strays[] = {
		0.0003, 0.001, 0.003, 0.007, 0.013, 0.02, 0.03, 0.04, 0.06
	};
	struct fit best = { .error = INFINITY };

	for (size_t i = 0; i < ARRAY_SIZE(strays); i++) {
		struct fit fit = best_fit(data, strays[i]);

		if (!i || fit.error < best.error)
			best = fit;
	}
	return best;
}

/* How far the size can move, in @direction, before the error doubles. */
static u64 leeway(const struct data *data, const struct fit *best, s64 direction)
{
	u64 distance = 0;

	for (u64 next = 1; next < best->size / 2; next += next / 4 + 1) {
		if (fit_at(data, best->size + direction * next, best->strays).error >
		    2 * best->error)
			break;
		distance = next;
	}
	return distance;
}

static struct knee knee_of(const struct data *data, struct fit fit)
{
	struct knee knee = { .size = fit.size, .slope = NAN, .error = fit.error };

	knee.spread = leeway(data, &fit, 1) + leeway(data, &fit, -1);
	if (fit.strays > 0 && !knee.spread)
		knee.spread = 1;
	return knee;
}

/* Between the ends of the ramp, so that a few entries lost to the loop itself do not bias it. */
static double slope_after(const struct data *data, u64 size, double floor)
{
	const struct reading *first = NULL, *last = NULL;

	for (const struct reading *at = data->readings; at < data->readings + data->count; at++) {
		if (at->size >= size && at->value - floor < 0.95 * data->height) {
			first = first && first->size > size ? first : at;
			last = at;
		}
	}
	if (first == last)
		return NAN;
	return ((last->value - floor) * (double)last->size -
		(first->value - floor) * (double)first->size) /
	       (double)(last->size - first->size) / data->height;
}

struct knee knee_fit(const struct reading *readings, size_t straight, size_t count,
		     const struct step *step)
{
	const struct data start = { readings, straight, step->high - step->low, rounded_corner };
	const struct data whole = { readings, count, start.height, random_replacement };
	struct fit corner = best_fit(&start, 0), other;
	struct knee knee = knee_of(&start, corner);

	if (corner.error > EXACT_ERROR) {
		other = best_with_strays(&whole);
		if (other.error < RANDOM_ERROR && fabs(other.scale - 1) < 0.2 && corner.scale < 2.5)
			return knee_of(&whole, other);
	}
	if (corner.error > NEGLIGIBLE_ERROR) {
		other = best_with_strays(&start);
		/* One more parameter always fits a little better. */
		if (other.error < 0.8 * corner.error)
			return knee_of(&start, other);
	}
	if (!knee.spread)
		knee.slope = slope_after(&start, knee.size, step->low);
	return knee;
}
