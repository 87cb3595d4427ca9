/* SPDX-License-Identifier: GPL-2.0 */
/* Cycles and misses per access against a workload's size, and the levels that they show. */
#ifndef PMUK_SWEEP_CURVE_H
#define PMUK_SWEEP_CURVE_H

#include "diff/figure.h"
#include "sweep/knee.h"
#include "sweep/sweep.h"

#define CURVE_MAX_LEVELS 3
#define CURVE_MAX_POINTS 192

/* All figures are per access, and NAN where they were not counted. */
struct point {
	u64 size; /* in the curve's units */
	bool coarse; /* of the first pass, whose sizes grow evenly */
	u64 max_accesses; /* what its window was found to hold, or 0 if it held all that was asked */
	double cycles;
	double control_cycles;
	struct figure cost; /* the cycles, less those of the control if there is one */
	struct figure misses[CURVE_MAX_LEVELS];
};

struct level {
	const char *events[2]; /* those that count its misses, the better first */

	const char *event; /* the one that works here; with none, its size comes from cycles */
	struct step step;
	struct knee knee;
	struct outcome size; /* in the curve's units */
	struct outcome miss_cost; /* of an access that misses it and hits the next level */
	double miss_cost_spread;
};

struct curve {
	struct sweep *sweep;
	char request[128]; /* the workload and its fixed keys */
	char control[128]; /* the same for a request whose cycles are subtracted, or "" */
	const char *warm; /* keys that leave every level as the warm-up did */
	const char *cold; /* keys that make every first access miss every level */
	const char *size_key;
	u64 unit; /* the value of that key for a size of 1 */
	u64 accesses; /* a round, for a size of 1 */
	u64 first; /* the sizes to try */
	u64 last;
	u64 least_iterations; /* for a window's first round not to matter */
	struct level levels[CURVE_MAX_LEVELS];
	size_t level_count;
	size_t sought_levels; /* the curve ends soon after these, unless the user gave its end */

	double cold_cost;
	struct outcome hit_cost;
	struct point points[CURVE_MAX_POINTS]; /* in the order of size */
	size_t count;
};

/* Tries the curve's requests cold, and picks each level's event. False if they were refused. */
bool curve_prepare(struct curve *curve);

/* Measures @size unless that has been done. The point is valid until the next call; or NULL. */
struct point *curve_measure(struct curve *curve, u64 size);

/* Measures the whole curve, and finds each level's size and cost or the reason for having none. */
void curve_survey(struct curve *curve);

/* A size as the user knows it: "48 pages", "64K". */
struct short_text curve_size_text(const struct curve *curve, u64 size);

/* "from L1D_TLB_REFILL" or "from cycles". */
struct short_text level_source(const struct level *level);

/* Adds the points to the sweep's, with each level's misses under its entry in @miss_keys. */
void curve_export(const struct curve *curve, const char *series, const char *const *miss_keys);

/* Adds the curve to a chart of cycles, unless that is NULL, and to one of misses. */
void curve_draw(const struct curve *curve, const char *label, struct chart *cycles,
		struct chart *misses);

#endif
