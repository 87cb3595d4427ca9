/* SPDX-License-Identifier: GPL-2.0 */
#ifndef MODEL_CACHE_H
#define MODEL_CACHE_H

#include "config.h"

/* A way holds its line's physical address, with these flags below it; zero if it is empty. */
#define WAY_VALID BIT(0)
#define WAY_DIRTY BIT(1)

struct cache {
	u64 *ways; /* set after set, each with the most recently used first and the empty last */
	u32 nr_sets, nr_ways;
	bool hashed;
	u64 *random; /* NULL for LRU replacement */
};

void cache_init(struct cache *cache, const struct cache_config *config, bool hashed, u64 *random);
void cache_clear(struct cache *cache);
u64 *cache_peek(const struct cache *cache, u64 pa);
u64 *cache_lookup(struct cache *cache, u64 pa);
u64 *cache_fill(struct cache *cache, u64 pa, u64 *evicted);
bool cache_drop(struct cache *cache, u64 pa);

#endif
