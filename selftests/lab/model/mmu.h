/* SPDX-License-Identifier: GPL-2.0 */
#ifndef MODEL_MMU_H
#define MODEL_MMU_H

#include "tlb.h"

struct mmu {
	struct regime regime;
	bool regime_stale; /* a register of the regime was written */
	struct tlb l1i, l1d, l2;
};

struct cpu;

void mmu_init(struct cpu *cpu);
void mmu_clear(struct mmu *mmu);
const struct mapping *mmu_translate(struct cpu *cpu, u64 va, enum side side);
void mmu_stray(struct cpu *cpu, enum side side);
bool mmu_resolve(struct cpu *cpu, u64 va, u64 *pa);

#endif
