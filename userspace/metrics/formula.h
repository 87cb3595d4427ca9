/* SPDX-License-Identifier: GPL-2.0 */
/* Formulas as Arm's specifications write them: numbers, events, + - * / and parentheses. */
#ifndef PMUK_METRICS_FORMULA_H
#define PMUK_METRICS_FORMULA_H

#include "util/names.h"

struct outcome {
	double value; /* NAN if there is none */
	char reason[160]; /* why not */
};

typedef struct outcome (*formula_lookup)(const char *event, const void *context);

__printf(1, 2) struct outcome no_outcome(const char *format, ...);

struct outcome formula_evaluate(const char *formula, formula_lookup lookup, const void *context);

/* Adds the events that @formula names, in their order. */
void formula_inputs(const char *formula, struct names *inputs);

#endif
