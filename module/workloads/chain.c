// SPDX-License-Identifier: GPL-2.0
/* A chain of pointers that no prefetcher can follow. */
#include <linux/prandom.h>
#include <linux/sched.h>

#include "workloads.h"

void pmuk_chain_link(const struct pmuk_job *job,
		     size_t (*offset)(const struct pmuk_job *job, size_t index))
{
	void *start = pmuk_arena_start(&job->arena);
	struct rnd_state random;

	/* The order depends on the length alone, so that a chase and its control share it. */
	prandom_seed_state(&random, job->count);

	/* Each line joins the cycle after one, chosen at random, of those that are in it. */
	*(void **)start = start;
	for (size_t i = 1; i < job->count; i++) {
		void **before = start + offset(job, prandom_u32_state(&random) % i);
		void **link = start + offset(job, i);

		*link = *before;
		*before = link;
		if (i % 1024 == 0)
			cond_resched();
	}
}
