// SPDX-License-Identifier: GPL-2.0
/*
 * The instructions in an empty window made with the kernel's perf API, to set beside pmuk's.
 * Loading the module measures them, and its parameters give the least of several tries.
 */
#include <linux/module.h>
#include <linux/perf_event.h>

#define TRIES 9

static unsigned long long enable_disable = ULLONG_MAX, read_read = ULLONG_MAX;
module_param(enable_disable, ullong, 0400);
module_param(read_read, ullong, 0400);

static void measure(struct perf_event *event)
{
	u64 before, after, enabled, running;

	before = perf_event_read_value(event, &enabled, &running);
	perf_event_enable(event);
	perf_event_disable(event);
	after = perf_event_read_value(event, &enabled, &running);
	enable_disable = min(enable_disable, after - before);

	perf_event_enable(event);
	before = perf_event_read_value(event, &enabled, &running);
	after = perf_event_read_value(event, &enabled, &running);
	perf_event_disable(event);
	read_read = min(read_read, after - before);
}

static int __init perf_api_init(void)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_HARDWARE,
		.config = PERF_COUNT_HW_INSTRUCTIONS,
		.pinned = 1,
		.disabled = 1,
	};
	struct perf_event *event;

	event = perf_event_create_kernel_counter(&attr, raw_smp_processor_id(), NULL, NULL, NULL);
	if (IS_ERR(event))
		return PTR_ERR(event);
	for (int i = 0; i < TRIES; i++)
		measure(event);
	return perf_event_release_kernel(event);
}
module_init(perf_api_init);

static void __exit perf_api_exit(void)
{
}
module_exit(perf_api_exit);

MODULE_DESCRIPTION("Measures an empty window made with the kernel's perf API");
MODULE_LICENSE("GPL");
