/* SPDX-License-Identifier: GPL-2.0 */
/* Finding the steps in a curve of cost per access against size, and where each one starts. */
#ifndef PMUK_SWEEP_KNEE_H
#define PMUK_SWEEP_KNEE_H

#include "lib/base.h"

struct reading {
	u64 size;
	double value;
	double spread;
};

struct step {
	u64 foot; /* the last size on the plateau below */
	u64 steepest; /* the size at which the steepest part ends */
	double low;
	double high;
};

/*
 * Finds the first step of at least @least whose steepest part ends beyond @after. The sizes
 * must grow by about the same factor from one reading to the next.
 */
bool step_find(const struct reading *readings, size_t count, double least, u64 after,
	       struct step *step);

struct knee {
	u64 size; /* the largest that fits */
	u64 spread; /* the width of the range of sizes that explain the readings about as well */
	double slope; /* the misses a round that each further item adds; NAN unless it is sharp */
	double error; /* root mean square, as a part of the step's height */
};

/*
 * Fits readings in the order of size, from the plateau below @step upwards. The first @straight
 * of them reach about a third of its height.
 */
struct knee knee_fit(const struct reading *readings, size_t straight, size_t count,
		     const struct step *step);

#endif
