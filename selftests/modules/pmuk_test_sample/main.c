// SPDX-License-Identifier: GPL-2.0
/* Write "TEST spe|interrupt|timer [PERIOD]" to the parameter "run", and read it for the outcome. */
#include <linux/module.h>
#include <linux/sched.h>

#include "test.h"

static const struct {
	const char *name;
	int (*run)(struct pmuk_sample_config *config);
} tests[] = {
	{ "tags", test_tags },		 { "steady", test_churn_steady },
	{ "bursts", test_churn_bursts }, { "caches", test_churn_caches },
	{ "idle", test_idle },		 { "dense", test_dense },
	{ "registers", test_registers }, { "api", test_api },
};

static char outcome[4096];
static size_t outcome_length;

void test_print(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	outcome_length += vscnprintf(outcome + outcome_length, sizeof(outcome) - outcome_length,
				     format, args);
	va_end(args);
}

static int run_test(const char *line, const struct kernel_param *param)
{
	struct pmuk_sample_config config = { .cpus = cpumask_of(raw_smp_processor_id()) };
	char name[16], source[16], period[16] = "0";

	outcome[0] = '\0';
	outcome_length = 0;
	if (current->nr_cpus_allowed != 1 ||
	    sscanf(line, "%15s %15s %15s", name, source, period) < 2 ||
	    kstrtou32(period, 0, &config.period))
		return -EINVAL;
	config.source = strcmp(source, "spe") ? PMUK_SOURCE_INTERRUPT : PMUK_SOURCE_SPE;
	config.trigger = strcmp(source, "timer") ? PMUK_TRIGGER_AUTO : PMUK_TRIGGER_TIMER;
	for (int i = 0; i < ARRAY_SIZE(tests); i++)
		if (!strcmp(name, tests[i].name))
			return tests[i].run(&config);
	return -ENOENT;
}

static int show_outcome(char *buffer, const struct kernel_param *param)
{
	return scnprintf(buffer, PAGE_SIZE, "%s", outcome);
}

static const struct kernel_param_ops run_ops = { .set = run_test, .get = show_outcome };
module_param_cb(run, &run_ops, NULL, 0600);

MODULE_DESCRIPTION("Known accesses, for the tests of pmuk's sampler");
MODULE_LICENSE("GPL");
