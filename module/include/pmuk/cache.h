/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A buffer that lies on a chosen share of one core's caches, and scratch memory on the rest of
 * its L1D. The caller owns the context, and serialises its use.
 */
#ifndef PMUK_CACHE_H
#define PMUK_CACHE_H

#include <linux/types.h>

struct pmuk_cache;

/* Makes a buffer of @bytes, on all of @cpu's caches. Returns an ERR_PTR on failure. May sleep. */
struct pmuk_cache *pmuk_cache_create(unsigned int cpu, size_t bytes);
void pmuk_cache_destroy(struct pmuk_cache *cache);

/* Why the last call that failed did so. */
const char *pmuk_cache_error(const struct pmuk_cache *cache);

/*
 * Each of these lays the buffer and the scratch memory out afresh: zeroed, at new addresses, the
 * scratch memory warm. On failure nothing changes. They may sleep. A share of either level ends
 * a bypass, and a bypass ends both shares.
 */
int pmuk_cache_l1d_none(struct pmuk_cache *cache);
int pmuk_cache_l1d_4k(struct pmuk_cache *cache);
int pmuk_cache_l1d_8k(struct pmuk_cache *cache);
int pmuk_cache_l1d_16k(struct pmuk_cache *cache);
int pmuk_cache_l1d_all(struct pmuk_cache *cache);
int pmuk_cache_l1d_share(struct pmuk_cache *cache, size_t bytes);

int pmuk_cache_l2_none(struct pmuk_cache *cache);
int pmuk_cache_l2_128k(struct pmuk_cache *cache);
int pmuk_cache_l2_256k(struct pmuk_cache *cache);
int pmuk_cache_l2_512k(struct pmuk_cache *cache);
int pmuk_cache_l2_all(struct pmuk_cache *cache);
int pmuk_cache_l2_share(struct pmuk_cache *cache, size_t bytes);

/* For a core that hides or misstates its geometry. A 0 keeps what the core says. */
int pmuk_cache_set_geometry(struct pmuk_cache *cache, size_t l1d_bytes, unsigned int l1d_ways,
			    size_t l2_bytes, unsigned int l2_ways);

/*
 * None of the rest sleeps. Those that act on the L1D must run on the context's CPU, with
 * migration disabled, and fail with -EXDEV elsewhere.
 */

/* Evicts the buffer from L1D and leaves it in L2. */
int pmuk_cache_l1d_flush(struct pmuk_cache *cache);
/* Cleans and invalidates the buffer in every cache, to the point of coherency. */
int pmuk_cache_l2_flush(struct pmuk_cache *cache);

/* The address of byte @offset of the buffer, or NULL. Only a line is sure to be contiguous. */
void *pmuk_cache_at(const struct pmuk_cache *cache, size_t offset);

/*
 * The scratch memory is pmuk_scratch_l1d_size() bytes, in runs of pmuk_scratch_l1d_run() bytes
 * that begin every pmuk_scratch_l1d_stride() bytes from pmuk_scratch_l1d_start(). Where there is
 * none, these are 0 and NULL.
 */
void *pmuk_scratch_l1d_start(const struct pmuk_cache *cache);
size_t pmuk_scratch_l1d_size(const struct pmuk_cache *cache);
size_t pmuk_scratch_l1d_run(const struct pmuk_cache *cache);
size_t pmuk_scratch_l1d_stride(const struct pmuk_cache *cache);
void *pmuk_scratch_l1d_at(const struct pmuk_cache *cache, size_t offset);

/* The buffer cannot evict the scratch memory, but all else that runs on the core can. */
int pmuk_scratch_l1d_warm(struct pmuk_cache *cache);

#endif
