/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUK_TEST_SAMPLE_H
#define PMUK_TEST_SAMPLE_H

#include <linux/types.h>
#include <pmuk/sample.h>

/* Each makes about @count accesses that start at @addr. The stores clear 16 bytes. */
void test_load(const void *addr, long count);
void test_store(void *addr, long count);
extern const char test_load_end[], test_store_end[];

static inline bool is_test_load(const struct pmuk_sample *sample)
{
	return sample->pc >= (unsigned long)test_load && sample->pc < (unsigned long)test_load_end;
}

static inline bool is_test_store(const struct pmuk_sample *sample)
{
	return sample->pc >= (unsigned long)test_store &&
	       sample->pc < (unsigned long)test_store_end;
}

/* Adds to what reading the "run" parameter gives. */
__printf(1, 2) void test_print(const char *format, ...);

/* @config is for the writer's CPU, which the writer must be bound to. */
int test_tags(struct pmuk_sample_config *config);
int test_churn_steady(struct pmuk_sample_config *config);
int test_churn_bursts(struct pmuk_sample_config *config);
int test_churn_caches(struct pmuk_sample_config *config);
int test_idle(struct pmuk_sample_config *config);
int test_dense(struct pmuk_sample_config *config);
int test_registers(struct pmuk_sample_config *config);
int test_api(struct pmuk_sample_config *config);

#endif
