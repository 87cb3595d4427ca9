// SPDX-License-Identifier: GPL-2.0
/* What the API refuses. */
#include <linux/err.h>
#include <linux/string.h>

#include "test.h"

static u8 memory[64];

static void ignore(const struct pmuk_sample *sample, void *data)
{
}

static void try_start(const char *name, const struct pmuk_sample_config *config, pmuk_sample_fn *fn)
{
	struct pmuk_sampler *sampler = pmuk_sampler_start(config, fn, NULL);

	test_print(" %s=%d", name, -PTR_ERR_OR_ZERO(sampler));
	if (!IS_ERR(sampler))
		pmuk_sampler_stop(sampler, NULL);
}

static void try_range(const char *name, const void *start, size_t size, const char *type,
		      size_t type_size)
{
	struct pmuk_range *range = pmuk_range_register(start, size, type, type_size);

	test_print(" %s=%d", name, -PTR_ERR_OR_ZERO(range));
	pmuk_range_unregister(range);
}

static void try_ranges(void)
{
	struct pmuk_range *middle = pmuk_range_register(memory + 16, 32, "middle", 0);
	char name[PMUK_OBJECT_NAME_SIZE + 1] = {};

	memset(name, 'x', PMUK_OBJECT_NAME_SIZE);
	try_range("below", memory, 16, "t", 0);
	try_range("above", memory + 48, 16, "t", 0);
	try_range("into", memory, 17, "t", 0);
	try_range("out_of", memory + 47, 2, "t", 0);
	try_range("around", memory, 64, "t", 0);
	pmuk_range_unregister(middle);
	try_range("again", memory, 64, name + 1, 0);
	try_range("long_name", memory, 64, name, 0);
	try_range("no_name", memory, 64, "", 0);
	try_range("empty", memory, 0, "t", 0);
	try_range("wraps", memory, SIZE_MAX, "t", 0);
	try_range("large_type", memory, 64, "t", 65);
	try_range("null", NULL, 64, "t", 0);
}

int test_api(struct pmuk_sample_config *config)
{
	struct pmuk_sampler *first = pmuk_sampler_start(config, ignore, NULL);

	if (IS_ERR(first))
		return PTR_ERR(first);
	test_print("api");
	try_start("second", config, ignore);
	pmuk_sampler_stop(first, NULL);
	try_start("afterwards", config, ignore);
	try_start("no_config", NULL, ignore);
	try_start("no_function", config, NULL);
	try_start("bad_source", &(struct pmuk_sample_config){ .source = 3 }, ignore);
	try_start("bad_ops", &(struct pmuk_sample_config){ .ops = 4 }, ignore);
	try_start("no_cpus", &(struct pmuk_sample_config){ .cpus = cpu_none_mask }, ignore);
	try_ranges();
	test_print("\n");
	return 0;
}
