// SPDX-License-Identifier: GPL-2.0
/*
 * The cache hierarchy: each CPU has two L1 caches over a unified L2. They are write-back and
 * write-allocate, a miss fills both levels, and neither level includes the other.
 */
#include <inttypes.h>

#include "cpu.h"
#include "encoding.h"
#include "fail.h"

/* Stray accesses go to lines beyond any physical address. */
#define STRAY_BASE  BIT(56)
#define STRAY_LINES BIT(22)

void memory_init(struct cpu *cpu)
{
	const struct config *config = &cpu->config;
	u64 *random = config->policy == POLICY_RANDOM ? &cpu->random : NULL;

	cache_init(&cpu->memory.l1i, &config->l1i, false, random);
	cache_init(&cpu->memory.l1d, &config->l1d, config->cache_hash & HASH_L1D, random);
	cache_init(&cpu->memory.l2, &config->l2, config->cache_hash & HASH_L2, random);
}

void memory_clear(struct memory *memory)
{
	cache_clear(&memory->l1i);
	cache_clear(&memory->l1d);
	cache_clear(&memory->l2);
}

/* A line that L2 no longer has goes on to memory, and displaces nothing. */
static void write_back_l1(struct cpu *cpu, u64 pa, enum tally cause)
{
	u64 *way = cache_peek(&cpu->memory.l2, pa);

	cpu->tally[cause]++;
	cpu->tally[T_L2 + WRITE]++;
	if (way)
		*way |= WAY_DIRTY;
	else
		cpu->tally[T_BUS + WRITE]++;
}

static void write_back_l2(struct cpu *cpu, enum tally cause)
{
	cpu->tally[cause]++;
	cpu->tally[T_BUS + WRITE]++;
}

/* Marks the line clean, and returns whether it was dirty. */
static bool take_dirt(struct cache *cache, u64 pa)
{
	u64 *way = cache_peek(cache, pa);

	if (!way || !(*way & WAY_DIRTY))
		return false;
	*way &= ~WAY_DIRTY;
	return true;
}

static void clean_l1(struct cpu *cpu, u64 pa)
{
	if (take_dirt(&cpu->memory.l1d, pa))
		write_back_l1(cpu, pa, T_L1_WB_CLEAN);
}

static void clean(struct cpu *cpu, u64 pa)
{
	clean_l1(cpu, pa);
	if (take_dirt(&cpu->memory.l2, pa))
		write_back_l2(cpu, T_L2_WB_CLEAN);
}

static void invalidate(struct cpu *cpu, u64 pa)
{
	cpu->tally[T_L1_INVAL] += cache_drop(&cpu->memory.l1d, pa);
	cpu->tally[T_L2_INVAL] += cache_drop(&cpu->memory.l2, pa);
}

/* Other CPUs clean their copies, and give them up to a writer. Returns whether there were any. */
static bool snoop(const struct cpu *cpu, u64 pa, enum side side)
{
	bool found = false;

	for (struct cpu *peer = cpus; peer < cpus + nr_cpus; peer++) {
		if (peer == cpu ||
		    (!cache_peek(&peer->memory.l1d, pa) && !cache_peek(&peer->memory.l2, pa)))
			continue;
		found = true;
		clean(peer, pa);
		if (side == WRITE)
			invalidate(peer, pa);
	}
	return found;
}

static enum source access_l2(struct cpu *cpu, u64 pa, enum side side)
{
	u64 evicted;

	cpu->tally[T_L2 + side]++;
	if (cache_lookup(&cpu->memory.l2, pa))
		return FROM_L2;
	cpu->tally[T_L2_REFILL + side]++;
	cpu->tally[T_BUS + READ]++;
	cache_fill(&cpu->memory.l2, pa, &evicted);
	if (evicted & WAY_DIRTY)
		write_back_l2(cpu, T_L2_WB_VICTIM);
	return snoop(cpu, pa, READ) ? FROM_PEER : FROM_MEMORY;
}

static struct cache *l1_of(struct cpu *cpu, enum side side)
{
	return side == FETCH ? &cpu->memory.l1i : &cpu->memory.l1d;
}

static noinline u64 *refill_l1(struct cpu *cpu, u64 pa, enum side side, enum source *source)
{
	u64 evicted, *way;

	*source = access_l2(cpu, pa, side);
	cpu->tally[T_L1_REFILL + side]++;
	if (side != FETCH)
		cpu->tally[*source == FROM_MEMORY ? T_L1_REFILL_OUTER : T_L1_REFILL_INNER]++;
	way = cache_fill(l1_of(cpu, side), pa, &evicted);
	if (evicted & WAY_DIRTY)
		write_back_l1(cpu, evicted, T_L1_WB_VICTIM);
	return way;
}

static inline enum source access_cached(struct cpu *cpu, u64 pa, enum side side)
{
	u64 *way = cache_lookup(l1_of(cpu, side), pa);
	enum source source = FROM_L1;

	cpu->tally[T_L1 + side]++;
	if (unlikely(!way))
		way = refill_l1(cpu, pa, side, &source);
	if (side == WRITE && !(*way & WAY_DIRTY)) {
		*way |= WAY_DIRTY;
		snoop(cpu, pa, WRITE);
	}
	return source;
}

static bool is_dirty(const struct cache *cache, u64 pa)
{
	const u64 *way = cache_peek(cache, pa);

	return way && *way & WAY_DIRTY;
}

static noinline void access_uncached(struct cpu *cpu, u64 pa, enum side side)
{
	for (const struct cpu *any = cpus; any < cpus + nr_cpus; any++)
		if (is_dirty(&any->memory.l1d, pa) || is_dirty(&any->memory.l2, pa))
			forbid(cpu,
			       "non-cacheable access to physical address %#" PRIx64
			       ", which is dirty in a cache: clean its cacheable alias first",
			       pa);
	cpu->tally[T_BUS + side]++;
	cpu_delay(cpu, cpu->config.cost_uncached);
}

enum source memory_access(struct cpu *cpu, u64 pa, enum side side, bool cached)
{
	const struct config *config = &cpu->config;
	enum source source;

	if (unlikely(!cached)) {
		access_uncached(cpu, pa, side);
		return FROM_UNCACHED;
	}
	source = access_cached(cpu, pa, side);
	if (source != FROM_L1)
		cpu_delay(cpu, source == FROM_L2 ? config->cost_l2 : config->cost_memory);
	else if (side != FETCH)
		cpu_delay(cpu, config->cost_l1d);
	return source;
}

/* A speculative access to some other line: it is counted and takes a way, but no time. */
void memory_stray(struct cpu *cpu, enum side side)
{
	u64 line = random_next(&cpu->random) % STRAY_LINES;

	access_cached(cpu, STRAY_BASE + (line << LINE_SHIFT), side);
}

bool memory_is_maintenance(u32 key)
{
	switch (key) {
	case IC_IALLUIS:
	case IC_IALLU:
	case IC_IVAU:
	case DC_IVAC:
	case DC_CVAC:
	case DC_CVAU:
	case DC_CVAP:
	case DC_CVADP:
	case DC_CIVAC:
		return true;
	default:
		return false;
	}
}

static void maintain_line(struct cpu *cpu, u32 key, u64 pa)
{
	switch (key) {
	case IC_IVAU:
		cache_drop(&cpu->memory.l1i, pa);
		break;
	case DC_CVAU:
		clean_l1(cpu, pa);
		break;
	case DC_IVAC:
		invalidate(cpu, pa);
		break;
	case DC_CIVAC:
		clean(cpu, pa);
		invalidate(cpu, pa);
		break;
	default:
		clean(cpu, pa);
	}
}

/* Maintenance by address reaches every CPU. */
void memory_maintain(struct cpu *cpu, u32 key, u64 va)
{
	u64 pa;

	if (key == IC_IALLU || key == IC_IALLUIS) {
		for (struct cpu *any = cpus; any < cpus + nr_cpus; any++)
			if (any == cpu || key == IC_IALLUIS)
				cache_clear(&any->memory.l1i);
		rules_all_code_invalidated();
		return;
	}
	if (!mmu_resolve(cpu, untagged(va), &pa))
		return;
	for (struct cpu *any = cpus; any < cpus + nr_cpus; any++)
		maintain_line(any, key, pa);
	if (key == IC_IVAU)
		rules_code_invalidated(cpu, pa);
	else if (key != DC_IVAC)
		rules_code_cleaned(pa);
}
