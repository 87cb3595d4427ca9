// SPDX-License-Identifier: GPL-2.0
/* Metric formulas. Each has a value or a reason, and uses only the inputs that it lists. */
#include <math.h>

#include "fuzz.h"
#include "metrics/formula.h"

static struct outcome count_of(const char *event, const void *inputs)
{
	assert(names_has(inputs, event));
	if (*event == 'U')
		return no_outcome("%s is unsupported", event);
	return (struct outcome){ .value = (double)strlen(event) - 1 };
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	char *formula = text_of(data, size);
	struct names inputs = {};
	struct outcome outcome;

	formula_inputs(formula, &inputs);
	outcome = formula_evaluate(formula, count_of, &inputs);
	assert(*outcome.reason ? isnan(outcome.value) : isfinite(outcome.value));
	for (size_t i = 0; i < inputs.count; i++)
		assert(*inputs.items[i] != 'U' || *outcome.reason || strchr(formula, 'u'));
	names_free(&inputs);
	free(formula);
	return 0;
}
