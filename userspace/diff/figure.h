/* SPDX-License-Identifier: GPL-2.0 */
/* When two measurements differ. diff and the outliers of run share the rule. */
#ifndef PMUK_DIFF_FIGURE_H
#define PMUK_DIFF_FIGURE_H

#include "lib/base.h"

#define DEFAULT_TOLERANCE 5.0

struct figure {
	double value; /* NAN if it was not measured */
	double spread; /* from the least to the most of its repeats */
};

/* Whether they lie further apart than either spread, and than @tolerance per cent of @base. */
bool figures_differ(struct figure base, struct figure other, double tolerance);

/* Parses the argument of --tolerance, which may be NULL. Ends the program if it is wrong. */
double option_tolerance(const char *text);

#endif
