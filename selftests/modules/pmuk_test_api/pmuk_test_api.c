// SPDX-License-Identifier: GPL-2.0
/*
 * A client of pmuk's exported functions. Write a function's name to the parameter call, read
 * the parameter outcome, and run the workload test_api to count what the layout causes.
 * The one test that uses this module does those things in turn, so nothing is locked.
 */
#include <linux/err.h>
#include <linux/module.h>
#include <linux/string.h>
#include <linux/sysfs.h>
#include <linux/workqueue.h>
#include <pmuk/cache.h>
#include <pmuk/workload.h>

#define LINE	     64
#define BUFFER_BYTES (640 * 1024)

enum {
	KEEP,
	FLUSH_L1D,
	FLUSH_L2,
	WARM_SCRATCH
};

static unsigned int cpu;
module_param(cpu, uint, 0400);

static struct pmuk_cache *cache;
static int status;
static struct {
	void *buffer, *scratch;
} chains __aligned(16);

static __always_inline void follow(void *link, u64 bytes)
{
	for (; link && bytes >= LINE; bytes -= LINE)
		link = READ_ONCE(*(void **)link);
}

static void notrace body(void *buffer, u64 bytes, u64 iterations, u64 first, u64 buffer_bytes,
			 u64 scratch_bytes, u64 unused)
{
	while (iterations--) {
		if (first == FLUSH_L1D)
			pmuk_cache_l1d_flush(cache);
		else if (first == FLUSH_L2)
			pmuk_cache_l2_flush(cache);
		else if (first == WARM_SCRATCH)
			pmuk_scratch_l1d_warm(cache);
		follow(chains.buffer, buffer_bytes);
		follow(chains.scratch, scratch_bytes);
	}
}

static const struct pmuk_param params[] = {
	PMUK_PARAM_ITERATIONS(1),
	PMUK_PARAM_BYTES(LINE),
	PMUK_CHOICE("first", PMUK_OWN0, "keep|l1d_flush|l2_flush|warm_scratch", KEEP),
	PMUK_NUMBER("buffer", PMUK_OWN1, 0, BUFFER_BYTES, 0),
	PMUK_NUMBER("scratch", PMUK_OWN2, 0, BUFFER_BYTES, 0),
	{},
};

static const struct pmuk_workload workload = {
	.name = "test_api",
	.summary = "read through a buffer and scratch memory from the exported functions",
	.events = "L1D_CACHE,L1D_CACHE_REFILL,L2D_CACHE_REFILL,CPU_CYCLES",
	.params = params,
	.body = body,
};

/* Finds scratch memory by the documented layout, and not by pmuk_scratch_l1d_at(). */
static void *scratch_at(const struct pmuk_cache *context, size_t offset)
{
	size_t run = pmuk_scratch_l1d_run(context);

	return pmuk_scratch_l1d_start(context) + offset / run * pmuk_scratch_l1d_stride(context) +
	       offset % run;
}

/* Links each line to the next. One that is not zero was not fresh, or is given out twice. */
static int link_lines(void **head, void *(*at)(const struct pmuk_cache *, size_t), size_t bytes)
{
	for (*head = NULL; bytes; bytes -= LINE) {
		void **line = at(cache, bytes - LINE);

		if (*line)
			return -EUCLEAN;
		*line = *head;
		*head = line;
	}
	return 0;
}

static int link_chains(void)
{
	size_t size = pmuk_scratch_l1d_size(cache);

	if (pmuk_cache_at(cache, BUFFER_BYTES) || pmuk_scratch_l1d_at(cache, size) ||
	    !size != !pmuk_scratch_l1d_start(cache) ||
	    (size && pmuk_scratch_l1d_at(cache, size - 1) != scratch_at(cache, size - 1)))
		return -EFAULT;
	return link_lines(&chains.buffer, pmuk_cache_at, BUFFER_BYTES) ?:
		       link_lines(&chains.scratch, scratch_at, size);
}

static int impossible_share(struct pmuk_cache *context)
{
	return pmuk_cache_l1d_share(context, 1UL << 30);
}

static long flush_here(void *context)
{
	return pmuk_cache_l1d_flush(context);
}

static int flush_elsewhere(struct pmuk_cache *context)
{
	unsigned int other = cpumask_any_but(cpu_online_mask, cpu);

	return other < nr_cpu_ids ? work_on_cpu(other, flush_here, context) : -ENODEV;
}

static int register_as(const char *name, const char *events)
{
	static struct pmuk_workload other;
	int ret;

	other = workload;
	other.name = name;
	other.events = events;
	ret = pmuk_workload_register(&other);
	if (!ret)
		pmuk_workload_unregister(&other);
	return ret;
}

static int taken_name(struct pmuk_cache *context)
{
	return register_as("dtlb_store", "dtlb");
}

static int bad_name(struct pmuk_cache *context)
{
	return register_as("two words", "dtlb");
}

static int bad_events(struct pmuk_cache *context)
{
	return register_as("other", "no_such_event");
}

static const struct {
	const char *name;
	int (*function)(struct pmuk_cache *context);
} calls[] = {
	{ "l1d_none", pmuk_cache_l1d_none },
	{ "l1d_4k", pmuk_cache_l1d_4k },
	{ "l1d_8k", pmuk_cache_l1d_8k },
	{ "l1d_16k", pmuk_cache_l1d_16k },
	{ "l1d_all", pmuk_cache_l1d_all },
	{ "l2_none", pmuk_cache_l2_none },
	{ "l2_128k", pmuk_cache_l2_128k },
	{ "l2_256k", pmuk_cache_l2_256k },
	{ "l2_512k", pmuk_cache_l2_512k },
	{ "l2_all", pmuk_cache_l2_all },
	/* These must fail. */
	{ "impossible_share", impossible_share },
	{ "flush_elsewhere", flush_elsewhere },
	{ "taken_name", taken_name },
	{ "bad_name", bad_name },
	{ "bad_events", bad_events },
};

static int call_set(const char *name, const struct kernel_param *param)
{
	for (size_t i = 0; cache && i < ARRAY_SIZE(calls); i++) {
		if (sysfs_streq(name, calls[i].name)) {
			status = calls[i].function(cache) ?: link_chains();
			return 0;
		}
	}
	return -EINVAL;
}

static const struct kernel_param_ops call_ops = { .set = call_set };
module_param_cb(call, &call_ops, NULL, 0200);

static int outcome_get(char *buffer, const struct kernel_param *param)
{
	if (!cache)
		return -ENODEV;
	return sysfs_emit(buffer, "%d %zu %s\n", status, pmuk_scratch_l1d_size(cache),
			  status ? pmuk_cache_error(cache) : "");
}

static const struct kernel_param_ops outcome_ops = { .get = outcome_get };
module_param_cb(outcome, &outcome_ops, NULL, 0400);

static int __init api_init(void)
{
	struct pmuk_cache *created = pmuk_cache_create(cpu, BUFFER_BYTES);
	int ret;

	if (IS_ERR(created))
		return PTR_ERR(created);
	cache = created;
	ret = link_chains() ?: pmuk_workload_register(&workload);
	if (ret) {
		cache = NULL;
		pmuk_cache_destroy(created);
	}
	return ret;
}
module_init(api_init);

static void __exit api_exit(void)
{
	pmuk_workload_unregister(&workload);
	pmuk_cache_destroy(cache);
}
module_exit(api_exit);

MODULE_DESCRIPTION("A client of pmuk's exported functions, for its tests");
MODULE_LICENSE("GPL");
