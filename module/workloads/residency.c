// SPDX-License-Identifier: GPL-2.0
/* Whether a buffer stays in a cache, and the refills that follow. */
#include <linux/gcd.h>

#include "workloads.h"

/*
 * How the job's lines fare in @share bytes of a cache, where @crowding bytes of other lines also
 * pass through. In between fitting and twice that, the replacement policy decides.
 */
enum pmuk_fit pmuk_fit(const struct pmuk_job *job, const struct pmuk_geometry *geometry, u32 share,
		       u32 crowding)
{
	const struct pmuk_arena *arena = &job->arena;
	u64 line = job->cache.colouring.line;
	u64 way, sets;

	if (!share)
		return PMUK_FIT_UNKNOWN;
	/* Pieces smaller than a way land on sets that nobody chose. */
	way = pmuk_way_bytes(geometry);
	if (arena->chunk_bytes < way && arena->chunk_bytes < arena->spec.bytes)
		return PMUK_FIT_UNKNOWN;

	sets = share / geometry->ways / line;
	if (!sets)
		return PMUK_FIT_UNKNOWN;
	sets /= gcd(sets, job->count_bytes / line);
	if (DIV_ROUND_UP(job->count, sets) + DIV_ROUND_UP(crowding, way) <= geometry->ways)
		return PMUK_FITS;
	return job->count / sets >= 2ULL * geometry->ways ? PMUK_THRASHES : PMUK_FIT_UNKNOWN;
}

void pmuk_expect_refills(const struct pmuk_job *job, struct pmuk_counts *counts, u16 code,
			 enum pmuk_fit fit, bool cold)
{
	u64 accesses = job->count * job->value[PMUK_ITERATIONS];

	if (cold && (fit == PMUK_FITS || accesses == job->count))
		pmuk_expect(counts, code, job->count);
	else if (fit == PMUK_FITS) /* Table walks and prefetches displace a few lines. */
		pmuk_expect_range(counts, code, 0, max(accesses / 32, 2ULL));
	else if (fit == PMUK_THRASHES) /* Random replacement keeps up to a quarter of them. */
		pmuk_expect_range(counts, code, accesses - accesses / 4, accesses + accesses / 4);
}
