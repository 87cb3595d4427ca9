// SPDX-License-Identifier: GPL-2.0
/* Workloads of one kind of operation, for the operation mix and for Topdown. */
#include <linux/random.h>

#include "workloads.h"

/* The operations in one round, without the subtraction and the branch that end it. */
struct round {
	u64 integer, loads, stores, floats, vectors;
	u64 branches, calls, barriers; /* a return for each call; three barriers for each */
};

static void expect_rounds(const struct pmuk_job *job, struct pmuk_counts *counts,
			  const struct round *each)
{
	u64 n = job->value[PMUK_ITERATIONS];
	u64 branches = each->branches + 1, indirect = 2 * each->calls;
	/* Each call also lands on a BTI, which belongs to no class. */
	u64 all = each->integer + 1 + each->loads + each->stores + each->floats + each->vectors +
		  branches + indirect + each->calls + 3 * each->barriers;

	pmuk_expect_instructions(job, counts, n * all);
	/* A flush in the window brings operations of its own. */
	if (job->value[PMUK_FLUSH_AT] == PMUK_FLUSH_INSIDE)
		return;

	pmuk_expect_accesses(counts, n * each->loads, n * each->stores);
	pmuk_expect(counts, PMUK_VFP_SPEC, n * each->floats);
	pmuk_expect(counts, PMUK_ASE_SPEC, n * each->vectors);
	pmuk_expect(counts, PMUK_DMB_SPEC, n * each->barriers);
	pmuk_expect(counts, PMUK_DSB_SPEC, n * each->barriers);
	pmuk_expect(counts, PMUK_ISB_SPEC, n * each->barriers);
	pmuk_expect(counts, PMUK_BR_INDIRECT_SPEC, n * indirect);
	pmuk_expect(counts, PMUK_BR_RETURN_SPEC, n * each->calls);
	/* Cores differ on whether an ISB is a branch, and on whether a BTI is an integer operation. */
	if (!each->barriers)
		pmuk_expect(counts, PMUK_BR_IMMED_SPEC, n * branches);
	if (!each->barriers && !each->calls)
		pmuk_expect(counts, PMUK_DP_SPEC, n * (each->integer + 1));
}

static void expect_integer(const struct pmuk_job *job, struct pmuk_counts *counts)
{
	expect_rounds(job, counts, &(const struct round){ .integer = 16 });
}

static void expect_branch(const struct pmuk_job *job, struct pmuk_counts *counts)
{
	expect_rounds(job, counts, &(const struct round){ .branches = 4, .calls = 2 });
}

static void expect_load_store(const struct pmuk_job *job, struct pmuk_counts *counts)
{
	expect_rounds(job, counts, &(const struct round){ .loads = 8, .stores = 8 });
}

static void expect_float(const struct pmuk_job *job, struct pmuk_counts *counts)
{
	expect_rounds(job, counts, &(const struct round){ .floats = 16 });
}

static void expect_simd(const struct pmuk_job *job, struct pmuk_counts *counts)
{
	expect_rounds(job, counts, &(const struct round){ .vectors = 16 });
}

static void expect_barrier(const struct pmuk_job *job, struct pmuk_counts *counts)
{
	expect_rounds(job, counts, &(const struct round){ .barriers = 1 });
}

/* No predictor does better or worse than chance on a random bit. */
static void expect_mispredictions(const struct pmuk_job *job, struct pmuk_counts *counts)
{
	u64 n = job->value[PMUK_ITERATIONS];

	pmuk_expect_instructions(job, counts, 7 * n);
	if (n >= 256)
		pmuk_expect_range(counts, PMUK_BR_MIS_PRED_RETIRED, 3 * n / 8, 5 * n / 8);
}

static void expect_nothing(const struct pmuk_job *job, struct pmuk_counts *counts)
{
	u64 own = pmuk_job_flushes_own_page(job);

	pmuk_expect_instructions(job, counts, 0);
	pmuk_expect_accesses(counts, 0, 0);
	pmuk_expect(counts, PMUK_L1D_TLB_REFILL, 0);
	pmuk_expect(counts, PMUK_DTLB_WALK, 0);
	pmuk_expect(counts, PMUK_L1I_TLB_REFILL, own);
	pmuk_expect(counts, PMUK_ITLB_WALK, own);
}

/* A predictor would learn a sequence that every window repeated. Zero is xorshift's dead end. */
static void load_seed(const struct pmuk_job *job, struct pmuk_shot *shot)
{
	shot->frame.arg[0] = get_random_u64() | 1;
}

static const struct pmuk_family plain_family;
static const struct pmuk_family seeded_family = { .load = load_seed };

static const struct pmuk_param round_params[] = {
	PMUK_PARAM_ITERATIONS(1000),
	PMUK_PARAM_WARMUPS,
	{},
};

const struct pmuk_kind pmuk_mix_kinds[] = {
	{
		.name = "mix_integer",
		.summary = "independent integer additions",
		.events = "mix",
		.params = round_params,
		.family = &plain_family,
		.stretch = pmuk_mix_integer,
		.expect = expect_integer,
	},
	{
		.name = "mix_branch",
		.summary = "direct branches, indirect calls and returns",
		.events = "mix,branch",
		.params = round_params,
		.family = &plain_family,
		.stretch = pmuk_mix_branch,
		.expect = expect_branch,
	},
	{
		.name = "mix_load_store",
		.summary = "loads and stores in one line",
		.events = "mix",
		.params = PMUK_PARAMS(PMUK_PARAM_ITERATIONS(1000), PMUK_PARAM_WARMUPS,
				      PMUK_PARAM_CACHE_FLUSH(PMUK_CACHE_FLUSH_NONE)),
		.family = &pmuk_pages_family,
		.stretch = pmuk_mix_load_store,
		.expect = expect_load_store,
	},
	{
		.name = "mix_float",
		.summary = "scalar floating-point additions",
		.events = "mix",
		.params = round_params,
		.simd = true,
		.family = &plain_family,
		.stretch = pmuk_mix_float,
		.expect = expect_float,
	},
	{
		.name = "mix_simd",
		.summary = "vector additions",
		.events = "mix",
		.params = round_params,
		.simd = true,
		.family = &plain_family,
		.stretch = pmuk_mix_simd,
		.expect = expect_simd,
	},
	{
		.name = "mix_barrier",
		.summary = "a DMB, a DSB and an ISB",
		.events = "mix",
		.params = round_params,
		.family = &plain_family,
		.stretch = pmuk_mix_barrier,
		.expect = expect_barrier,
	},
	{
		.name = "topdown_retiring",
		.summary = "keep the pipeline full: independent integer additions",
		.events = "topdown",
		.params = round_params,
		.family = &plain_family,
		.stretch = pmuk_mix_integer,
		.expect = expect_integer,
	},
	{
		.name = "topdown_bad_speculation",
		.summary = "throw work away: a branch on a random bit",
		.events = "topdown,BR_MIS_PRED_RETIRED",
		.params = round_params,
		.family = &seeded_family,
		.stretch = pmuk_random_branches,
		.expect = expect_mispredictions,
	},
	{
		.name = "empty",
		.summary = "nothing: the baseline is what measuring costs",
		.events = "INST_RETIRED,CPU_CYCLES,MEM_ACCESS,L1D_TLB",
		.family = &plain_family,
		.stretch = pmuk_empty,
		.expect = expect_nothing,
	},
	{},
};
