// SPDX-License-Identifier: GPL-2.0
/* The identification registers in which the model differs from QEMU's CPU. */
#include "cpu.h"
#include "encoding.h"
#include "guest.h"
#include "idreg.h"

#define DFR0_PMSVER GENMASK(35, 32)
#define DFR0_SPE    BIT(32)
#define ISAR2_MOPS  GENMASK(19, 16)
#define MMFR2_CCIDX GENMASK(23, 20)

/* Separate caches at level 1, a unified one at level 2, and coherency beyond that. */
#define CLIDR_LEVELS	  (3 | 4 << 3 | 2 << 24)
#define CLIDR_UNIFICATION (GENMASK(29, 27) | GENMASK(23, 21))

#define CTR_LINES   (GENMASK(19, 16) | GENMASK(3, 0))
#define LINE_WORDS  (LINE_SHIFT - 2) /* log2, as CTR_EL0 has it */
#define CCSIDR_LINE (LINE_SHIFT - 4)

bool idreg_has_register(u32 key)
{
	return key == MIDR_EL1 || key == ID_AA64DFR0_EL1 || key == CLIDR_EL1 || key == CCSIDR_EL1 ||
	       key == CTR_EL0 || key == ID_AA64ISAR2_EL1;
}

static const struct cache *selected_cache(const struct memory *memory)
{
	switch (bits(guest_read(REG_CSSELR), 3, 0)) {
	case 0:
		return &memory->l1d;
	case 1:
		return &memory->l1i;
	case 2:
		return &memory->l2;
	default:
		return NULL;
	}
}

static u64 ccsidr(const struct cpu *cpu)
{
	const struct cache *cache = selected_cache(&cpu->memory);
	u64 sets = 1, ways = 1;

	if (!cache)
		return 0;
	if (cpu->config.cache_ids != CACHE_IDS_HIDDEN) {
		sets = cache->nr_sets;
		ways = cache->nr_ways;
	}
	if (cpu->config.cache_ids == CACHE_IDS_WRONG)
		sets = sets > 1 ? sets / 2 : 2;
	return (sets - 1) << (guest_read(REG_MMFR2) & MMFR2_CCIDX ? 32 : 13) | (ways - 1) << 3 |
	       CCSIDR_LINE;
}

/* False if QEMU's value stands. */
bool idreg_read(const struct cpu *cpu, u32 key, u64 *value)
{
	switch (key) {
	case MIDR_EL1:
		*value = cpu->config.midr;
		return cpu->config.midr != UNSET;
	case ID_AA64DFR0_EL1:
		*value = (guest_read(REG_DFR0) & ~DFR0_PMSVER) | (cpu->config.spe ? DFR0_SPE : 0);
		return true;
	case ID_AA64ISAR2_EL1:
		/* QEMU shows plugins neither the accesses of CPY and SET, nor their restarts. */
		*value = guest_read(REG_ISAR2) & ~ISAR2_MOPS;
		return true;
	case CLIDR_EL1:
		*value = (guest_read(REG_CLIDR) & CLIDR_UNIFICATION) | CLIDR_LEVELS;
		return true;
	case CTR_EL0:
		*value = (guest_read(REG_CTR) & ~CTR_LINES) | LINE_WORDS << 16 | LINE_WORDS;
		return true;
	default:
		*value = ccsidr(cpu);
		return true;
	}
}
