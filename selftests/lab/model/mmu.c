// SPDX-License-Identifier: GPL-2.0
/* A CPU's TLB hierarchy: two L1 TLBs over a shared L2. Neither level includes the other. */
#include "cpu.h"

/* Stray accesses go to pages in the hole between the two halves of the address space. */
#define STRAY_BASE  BIT(56)
#define STRAY_PAGES 65536

void mmu_init(struct cpu *cpu)
{
	const struct config *config = &cpu->config;
	u64 *random = config->policy == POLICY_RANDOM ? &cpu->random : NULL;

	tlb_init(&cpu->mmu.l1i, config->l1i_tlb, config->l1i_tlb, random);
	tlb_init(&cpu->mmu.l1d, config->l1d_tlb, config->l1d_tlb, random);
	tlb_init(&cpu->mmu.l2, config->l2_tlb, config->l2_tlb_ways, random);
}

void mmu_clear(struct mmu *mmu)
{
	tlb_clear(&mmu->l1i);
	tlb_clear(&mmu->l1d);
	tlb_clear(&mmu->l2);
	mmu->regime_stale = true;
}

static struct tlb *l1_of(struct mmu *mmu, enum side side)
{
	return side == FETCH ? &mmu->l1i : &mmu->l1d;
}

static inline const struct mapping *lookup_l1(struct cpu *cpu, u64 va, enum side side)
{
	cpu->tally[T_L1_TLB + side]++;
	return tlb_lookup(l1_of(&cpu->mmu, side), va, cpu->mmu.regime.asid);
}

static const struct mapping *lookup_l2(struct cpu *cpu, u64 va, enum side side)
{
	const struct mapping *mapping = tlb_lookup(&cpu->mmu.l2, va, cpu->mmu.regime.asid);

	cpu->tally[T_L1_TLB_REFILL + side]++;
	cpu->tally[T_L2_TLB + side]++;
	cpu->tally[T_WALK + side] += !mapping;
	return mapping;
}

static noinline const struct mapping *refill(struct cpu *cpu, u64 va, enum side side)
{
	const struct mapping *mapping = lookup_l2(cpu, va, side);
	struct mapping found;

	cpu_delay(cpu, mapping ? cpu->config.cost_l2_tlb : cpu->config.cost_walk);
	if (!mapping) {
		if (!walk(cpu, va, &found))
			return NULL;
		mapping = tlb_fill(&cpu->mmu.l2, va, &found);
	}
	return tlb_fill(l1_of(&cpu->mmu, side), va, mapping);
}

/* Translates for an access. NULL if the MMU is off or the address faults. */
const struct mapping *mmu_translate(struct cpu *cpu, u64 va, enum side side)
{
	const struct mapping *mapping;

	if (unlikely(!cpu->mmu.regime.enabled))
		return NULL;
	mapping = lookup_l1(cpu, va, side);
	return mapping ? mapping : refill(cpu, va, side);
}

/* A speculative access to some other page: it is counted and takes entries, but no time. */
void mmu_stray(struct cpu *cpu, enum side side)
{
	const struct mapping page = {
		.va = STRAY_BASE + (random_next(&cpu->random) % STRAY_PAGES << 12),
		.mask = GENMASK(63, 12),
		.shift = 12,
		.level = 3,
		.granule = 12,
		.global = true,
	};

	if (lookup_l1(cpu, page.va, side))
		return;
	if (!lookup_l2(cpu, page.va, side))
		tlb_fill(&cpu->mmu.l2, page.va, &page);
	tlb_fill(l1_of(&cpu->mmu, side), page.va, &page);
}

/* Translates for a maintenance instruction, which is no access and leaves no trace. */
bool mmu_resolve(struct cpu *cpu, u64 va, u64 *pa)
{
	const struct mapping *mapping = tlb_peek(&cpu->mmu.l2, va, cpu->mmu.regime.asid);
	struct mapping found;

	if (!mapping && !walk(cpu, va, &found))
		return false;
	*pa = mapping_pa(mapping ? mapping : &found, va);
	return true;
}
