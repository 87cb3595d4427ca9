// SPDX-License-Identifier: GPL-2.0
/* The size, ways and latency of each cache, by measurement alone. */
#include <math.h>

#include "sweep/curve.h"
#include "util/cpus.h"

#define UNIT	  1024
#define MAX_BYTES (32 << 20)
#define MAX_CODE  (1 << 20)
#define MAX_WAYS  32

/* The largest piece of physically contiguous memory that the cache workloads take. */
#define MAX_SPACING (2 << 20)

/* One line too many in a set of 32 ways misses 6% under random replacement. */
#define CONFLICT_MISSES 0.05

struct cache_names {
	const char *name; /* in caps */
	const char *label;
	const char *bytes_key;
	const char *ways_key;
	const char *ways_label;
};

static const struct cache_names l1i_names = { "l1i", "L1I", "l1i_bytes", "l1i_ways", "L1I ways" };
static const struct cache_names data_names[] = {
	{ "l1d", "L1D", "l1d_bytes", "l1d_ways", "L1D ways" },
	{ "l2", "L2", "l2_bytes", "l2_ways", "L2 ways" },
};

static const char *const data_keys[] = { "l1_misses", "l2_misses", NULL };

/* TLB misses would add to the latencies, so this takes the largest mapping up to 2 MiB. */
static bool choose_mapping(struct curve *curve, const char *workload)
{
	static const char *const mappings[] = { "block", "contiguous", "page" };
	struct sweep *sweep = curve->sweep;
	const char *given = words_get(&sweep->words, "mapping");
	size_t i = line_is(listing_find(sweep->caps, "caps"), "page_size", "4096") ? 0 : 1;
	struct listing *result;
	u64 line_bytes = 0;

	do {
		snprintf(curve->request, sizeof(curve->request), "%s flush=none mapping=%s",
			 workload, given ?: mappings[i]);
		result =
			sweep_request(sweep, "%s bytes=%d events=CPU_CYCLES", curve->request, UNIT);
	} while (!result && !given && ++i < ARRAY_SIZE(mappings));
	if (!result)
		return false;
	if (line_is(listing_find(result, "memory"), "mapping", "page"))
		sweep_note(sweep, "The memory has small pages, so TLB misses add to the cycles.");
	line_u64(listing_find(result, "cache"), "line_bytes", &line_bytes);
	curve->accesses = UNIT / (line_bytes ?: 64) ?: 1;
	listing_free(result);
	return true;
}

/* @ways times the power of two that comes nearest to @size, or 0 if none is within 10%. */
static u64 whole_size(u64 size, u64 ways)
{
	double whole = (double)ways * exp2(round(log2((double)size / (double)ways)));

	return fabs(whole / (double)size - 1) <= 0.1 && whole >= 1 ? (u64)whole : 0;
}

/* Under LRU, each line too many makes all the ways of its set miss, and itself. */
static u64 ways_from_slope(const struct level *level)
{
	u64 ways = (u64)fmax(round(level->knee.slope) - 1, 1);

	/* A slope of two is also that of random replacement, with any number of ways. */
	if (ways < 2 || fabs(level->knee.slope / (double)(ways + 1) - 1) > 0.02 ||
	    whole_size(level->knee.size, ways) != level->knee.size)
		return 0;
	return ways;
}

/* Whether @lines on one set miss the level; also true if they cannot be measured. */
static bool conflict(struct curve *set, const struct curve *data, size_t index, u64 lines)
{
	const struct level *level = &data->levels[index];
	double hit = index ? level[-1].miss_cost.value : data->hit_cost.value;
	const struct point *point = curve_measure(set, lines);

	if (!point)
		return true;
	if (isnan(hit))
		hit = level->step.low;
	if (level->event)
		return point->misses[index].value - data->points[0].misses[index].value >
		       CONFLICT_MISSES;
	return !(point->cycles - hit < fmax(CONFLICT_MISSES * (level->step.high - hit), 0.3));
}

/* The most lines, each a multiple of the way's size from the last, that do not conflict. */
static struct outcome count_ways(const struct curve *data, size_t index)
{
	static const char *const series[] = { "l1d_set", "l2_set" };
	double bytes = exp2(floor(log2(1.1 * data->levels[index].size.value * UNIT)));
	struct curve set = *data;
	size_t length = strlen(set.request);
	u64 fit = 1, over = 2;

	set.unit = (u64)fmin(bytes, MAX_SPACING);
	set.accesses = 1;
	set.count = 0;
	snprintf(set.request + length, sizeof(set.request) - length, " spacing=%llu", set.unit);
	for (; fit <= MAX_WAYS && !conflict(&set, data, index, over); over = 2 * over - 1)
		fit = over;
	while (fit <= MAX_WAYS && over - fit > 1 && !data->sweep->refusal) {
		u64 middle = (fit + over) / 2;

		if (conflict(&set, data, index, middle))
			over = middle;
		else
			fit = middle;
	}
	curve_export(&set, series[index], data_keys);
	if (data->sweep->refusal)
		return no_outcome("%s", sweep_refusal(data->sweep));
	if (fit > MAX_WAYS)
		return no_outcome(
			"%llu lines %s apart do not conflict: the index is hashed, or a hypervisor scatters the pages",
			fit, text_size(set.unit).text);
	if (bytes > MAX_SPACING && bytes >= (double)(fit * MAX_SPACING))
		return no_outcome("a way may be larger than the contiguous memory to be had");
	return outcome_of((double)fit, "the lines that fit in one set");
}

static struct outcome ways_of(const struct curve *data, size_t index, double ways_before)
{
	const struct names *words = &data->sweep->words;
	const struct level *level = &data->levels[index];
	struct outcome ways;

	if (isnan(level->size.value))
		return no_outcome("its size was not found");
	if (words_get(words, "l1d") || words_get(words, "l2"))
		return no_outcome("a share was asked for");
	ways = count_ways(data, index);
	if (index && !isnan(ways.value) && ways.value <= ways_before)
		ways = no_outcome("it has no more than the L1D, which hides them");
	else if (!isnan(ways.value) && !whole_size(level->knee.size, (u64)ways.value))
		ways = no_outcome("%.0f lines fit in one set, which does not go with its size",
				  ways.value);
	if (isnan(ways.value) && ways_from_slope(level))
		return outcome_of((double)ways_from_slope(level), "from the slope after its knee");
	return ways;
}

static void report_level(struct sweep *sweep, const struct cache_names *names, struct level *level,
			 struct outcome ways)
{
	const struct line *stated = cpus_line(sweep->caps, "cache", names->name, sweep->cpu);
	struct found size = { names->bytes_key, names->label, UNIT_BYTES, level->size, 0 };
	u64 bytes;

	/* With the ways known, only a power of two of sets is possible. */
	if (!isnan(ways.value))
		level->size.value = (double)whole_size(level->knee.size, (u64)ways.value);
	else
		size.spread = (double)level->knee.spread * UNIT;
	size.outcome.value = level->size.value * UNIT;
	if (line_u64(stated, "bytes", &bytes))
		size.outcome =
			outcome_of(size.outcome.value, "%s; the ID registers say %s in %s ways",
				   level->size.reason, text_size(bytes).text,
				   line_text(stated, "ways"));
	sweep_found(sweep, size);
	sweep_found(sweep,
		    (struct found){ names->ways_key, names->ways_label, UNIT_WAYS, ways, 0 });
}

static void report_data(struct curve *data)
{
	struct sweep *sweep = data->sweep;
	const struct level *l1d = &data->levels[0], *l2 = l1d + 1, *l3 = l2 + 1;
	struct outcome l1d_ways, l2_ways;

	sweep->stage = "Ways";
	l1d_ways = ways_of(data, 0, NAN);
	l2_ways = ways_of(data, 1, l1d_ways.value);
	report_level(sweep, &data_names[0], &data->levels[0], l1d_ways);
	sweep_found(sweep, (struct found){ "l1d_cycles", "L1D latency", UNIT_CYCLES, data->hit_cost,
					   data->points[0].cost.spread });
	report_level(sweep, &data_names[1], &data->levels[1], l2_ways);
	sweep_found(sweep, (struct found){ "l2_cycles", "L2 latency", UNIT_CYCLES, l1d->miss_cost,
					   l1d->miss_cost_spread });
	sweep_found(sweep, (struct found){ "l2_miss_cycles", "latency past L2", UNIT_CYCLES,
					   l2->miss_cost, l2->miss_cost_spread });
	sweep_found(sweep, (struct found){ "l3_bytes", "L3", UNIT_BYTES,
					   outcome_of(l3->size.value * UNIT, "%s", l3->size.reason),
					   (double)l3->knee.spread * UNIT });
}

/* Cycles will not do here: in straight-line code they show the branch predictor's sizes. */
static void survey_code(struct curve *code)
{
	struct level *level = &code->levels[0];
	struct outcome ways = no_outcome("its size was not found");

	code->sweep->stage = "Instruction cache";
	if (!choose_mapping(code, "icache_run") || !curve_prepare(code))
		level->size = no_outcome("%s", sweep_refusal(code->sweep));
	else if (!level->event)
		level->size = no_outcome("%s does not count here", level->events[0]);
	else
		curve_survey(code);
	if (!isnan(level->size.value) && ways_from_slope(level))
		ways = outcome_of((double)ways_from_slope(level), "from the slope after its knee");
	else if (!isnan(level->size.value))
		ways = no_outcome("the slope after its knee is not that of LRU");
	report_level(code->sweep, &l1i_names, level, ways);
}

static void draw(const struct curve *data, const struct curve *code)
{
	struct sweep *sweep = data->sweep;
	struct chart *cycles = sweep_chart(sweep, "Cycles per load", "bytes");
	struct chart *misses = sweep_chart(sweep, "Misses per line", "bytes");

	curve_draw(data, "cache_chase", cycles, misses);
	curve_draw(code, "icache_run", NULL, misses);
	for (struct chart *chart = cycles; chart <= misses; chart++) {
		chart->x_in_bytes = true;
		for (size_t i = 0; i < data->level_count; i++) {
			double bytes = data->levels[i].size.value * UNIT;

			if (!isnan(bytes))
				chart_mark(chart, bytes, "L%zu%s: %s", i + 1, i ? "" : "D",
					   text_size((u64)bytes).text);
		}
	}
	sweep->chart_count -= !misses->series_count;
	sweep->terminal_charts = 1;
}

static void run_cache(struct sweep *sweep)
{
	static const char *const code_keys[] = { "l1_misses", NULL };
	struct curve data = {
		.sweep = sweep,
		.warm = "cache_flush=none",
		.cold = "cache_flush=l2",
		.size_key = "bytes",
		.unit = UNIT,
		.first = 1,
		.last = (sweep->max ?: MAX_BYTES) / UNIT,
		.least_iterations = 1,
		.levels = { { .events = { "L1D_CACHE_REFILL" } },
			    { .events = { "L2D_CACHE_REFILL" } } },
		.level_count = 3,
		.sought_levels = 2,
	};
	struct curve code = data;

	code.levels[0].events[0] = "L1I_CACHE_REFILL";
	code.level_count = 1;
	code.sought_levels = 1;
	code.last = data.last < MAX_CODE / UNIT ? data.last : MAX_CODE / UNIT;
	sweep->planned_requests = 100;
	if (!choose_mapping(&data, "cache_chase") || !curve_prepare(&data)) {
		sweep_fail(sweep);
		return;
	}
	if (!data.levels[0].event || !data.levels[1].event)
		sweep_note(sweep,
			   "Not all cache events work here, so the sweep works from cycles.");
	curve_survey(&data);
	curve_export(&data, "data", data_keys);
	report_data(&data);
	survey_code(&code);
	curve_export(&code, "code", code_keys);
	draw(&data, &code);
}

const struct sweep_kind sweep_cache = {
	.name = "cache",
	.title = "Caches",
	.columns = "series,bytes,lines,cycles,spread,l1_misses,l2_misses",
	.own_keys = "bytes spacing iterations warmups events flush flush_at cache_flush",
	.run = run_cache,
};
