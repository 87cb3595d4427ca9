// SPDX-License-Identifier: GPL-2.0
/* One physically indexed, set-associative cache. It holds addresses; QEMU holds the data. */
#include <glib.h>
#include <string.h>

#include "cache.h"

void cache_init(struct cache *cache, const struct cache_config *config, bool hashed, u64 *random)
{
	u32 lines = config->kb * (1024 / LINE_BYTES);

	cache->ways = g_new0(u64, lines);
	cache->nr_sets = lines / config->ways;
	cache->nr_ways = config->ways;
	cache->hashed = hashed;
	cache->random = random;
}

void cache_clear(struct cache *cache)
{
	memset(cache->ways, 0, sizeof(u64) * cache->nr_sets * cache->nr_ways);
}

/* The hash mixes every tag bit into the index, and so defeats colouring. */
static inline u64 *set_of(const struct cache *cache, u64 pa)
{
	u64 line = pa >> LINE_SHIFT;

	if (unlikely(cache->hashed)) {
		u64 tag = line / cache->nr_sets;

		line ^= random_next(&tag);
	}
	return &cache->ways[(line & (cache->nr_sets - 1)) * cache->nr_ways];
}

static u64 tag_of(u64 pa)
{
	return (pa & ~(LINE_BYTES - 1)) | WAY_VALID;
}

static inline u64 *find(const struct cache *cache, u64 *set, u64 pa)
{
	for (u32 way = 0; way < cache->nr_ways; way++)
		if ((set[way] & ~WAY_DIRTY) == tag_of(pa))
			return &set[way];
	return NULL;
}

static inline u64 *move_to_front(u64 *set, const u64 *way)
{
	u64 carried = *way;

	for (u64 *next = set; next <= way; next++) {
		u64 displaced = *next;

		*next = carried;
		carried = displaced;
	}
	return set;
}

/* Looks without making the line younger. */
u64 *cache_peek(const struct cache *cache, u64 pa)
{
	return find(cache, set_of(cache, pa), pa);
}

u64 *cache_lookup(struct cache *cache, u64 pa)
{
	u64 *set = set_of(cache, pa), *way = find(cache, set, pa);

	return way && way != set ? move_to_front(set, way) : way;
}

/* Brings in a clean line. @evicted is what its way held. */
u64 *cache_fill(struct cache *cache, u64 pa, u64 *evicted)
{
	u64 *set = set_of(cache, pa), *way = &set[cache->nr_ways - 1];

	if (*way && cache->random)
		way = &set[random_next(cache->random) % cache->nr_ways];
	*evicted = *way;
	*way = tag_of(pa);
	return move_to_front(set, way);
}

/* Returns whether the line was there. */
bool cache_drop(struct cache *cache, u64 pa)
{
	u64 *set = set_of(cache, pa), *last = &set[cache->nr_ways - 1];
	u64 *way = find(cache, set, pa);

	if (!way)
		return false;
	memmove(way, way + 1, (last - way) * sizeof(*way));
	*last = 0;
	return true;
}
