// SPDX-License-Identifier: GPL-2.0
/* The stages that send single requests: every workload on a core type, and a few on each core. */
#include "output/terminal.h"
#include "util/alloc.h"
#include "util/debugfs.h"
#include "util/text.h"
#include "validate/validation.h"

/* What the workloads' defaults leave out: the other events, cold caches, and shares of a cache. */
static const char *const further_requests[] = {
	"dtlb_load events=dtlb_read",
	"dtlb_store events=dtlb_write",
	"itlb_smc flush=all flush_at=inside",
	"itlb_call pages=16 iterations=1 flush=all",
	"cache_load iterations=1 cache_flush=l2 events=cache,cache_read",
	"cache_store iterations=1 cache_flush=l2 events=cache_write",
	"cache_load iterations=1 cache_flush=l1d",
	"icache_run iterations=1 cache_flush=l2",
	"cache_load bytes=8k l1d=4k",
};

/* Each makes 1,536 accesses, well inside one level of most cores, so that a smaller one shows. */
#define CORE_ACCESSES 1536
static const char *const core_requests[] = {
	"dtlb_chase pages=24 iterations=64 events=L1D_TLB_REFILL,CPU_CYCLES",
	"dtlb_chase pages=512 iterations=3 events=DTLB_WALK,CPU_CYCLES",
	"itlb_call pages=24 iterations=64 flush=none events=L1I_TLB_REFILL,CPU_CYCLES",
	"cache_chase bytes=24k iterations=4 events=L1D_CACHE_REFILL,CPU_CYCLES",
	"cache_chase bytes=96k iterations=1 events=L2D_CACHE_REFILL,CPU_CYCLES",
};

/* Adds the bounds of "expect" as numbers. Its width is what two like cores may differ by. */
static void add_bounds(struct json_object *event, const struct line *line)
{
	char *low = xstrdup(line_text(line, "expect")), *high = strstr(low, "..");
	s64 least, most;

	if (high)
		*high = '\0';
	if (high && text_to_s64(low, &least) && text_to_s64(high + strlen(".."), &most)) {
		json_add_int(event, "expect_min", least);
		json_add_int(event, "expect_max", most);
		json_add_int(event, "margin", most - least);
	}
	free(low);
}

/* A @margin of 0 leaves it to each event's expectation. */
static void send(struct validation *validation, const char *key, unsigned int cpu,
		 const char *request, unsigned int margin)
{
	struct json_object *entry = journal_add(validation, key, cpu), *events;
	char *placed = xasprintf("%s cpu=%u", request, cpu);
	struct listing *result = debugfs_run(placed);

	json_add_string(entry, "request", request);
	if (!journal_refusal(validation, entry, result)) {
		json_add_string(entry, "verdict",
				line_get(listing_find(result, "result"), "verdict"));
		if (!margin && listing_find(result, "cache"))
			json_add_line(entry, "cache", listing_find(result, "cache"));
		json_add_line(entry, "window", listing_find(result, "window"));
		events = json_add_array(entry, "events");
		for_each_line(line, result, "event") {
			struct json_object *event = json_add_line(events, NULL, line);

			add_bounds(event, line);
			if (margin)
				json_add_uint(event, "margin", margin);
		}
	}
	listing_free(result);
	free(placed);
}

static void count(struct validation *validation, unsigned int cpu, const char *request)
{
	progress_update(request, 0, 0);
	if (journal_begin(validation, "%s cpu=%u", request, cpu))
		send(validation, "runs", cpu, request, 0);
}

static bool is_default(const struct validation *validation, const char *workload, const char *key,
		       const char *value)
{
	for_each_line(param, validation->workloads, "param")
		if (line_is(param, "workload", workload) && line_is(param, "name", key))
			return line_is(param, "default", value);
	return false;
}

static bool flushes_tlb(const struct validation *validation, const char *workload)
{
	return !strcmp(workload, "tlbi") || !is_default(validation, workload, "flush", "none");
}

static void count_workloads(struct validation *validation, unsigned int cpu, bool flushing)
{
	for_each_line(workload, validation->workloads, "workload") {
		const char *name = line_text(workload, "name");

		if (strcmp(name, "empty") != 0 && flushes_tlb(validation, name) == flushing)
			count(validation, cpu, name);
	}
}

void validate_counts(struct validation *validation, unsigned int cpu)
{
	count(validation, cpu, "empty");
	count_workloads(validation, cpu, false);
	count_workloads(validation, cpu, true);
	for (size_t i = 0; i < ARRAY_SIZE(further_requests); i++)
		count(validation, cpu, further_requests[i]);
}

void validate_core(struct validation *validation, unsigned int cpu)
{
	progress_update("core by core", cpu, 0);
	if (!journal_begin(validation, "the short runs on CPU %u", cpu))
		return;
	for (size_t i = 0; i < ARRAY_SIZE(core_requests) && !validation->failed; i++)
		send(validation, "cores", cpu, core_requests[i], CORE_ACCESSES / 10);
}
