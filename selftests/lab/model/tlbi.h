/* SPDX-License-Identifier: GPL-2.0 */
#ifndef MODEL_TLBI_H
#define MODEL_TLBI_H

#include "tlb.h"

/* The TLBIs that no DSB has completed yet. */
struct tlbi_queue {
	struct tlbi {
		struct tlb_scope scope;
		bool broadcast;
	} of[64];
	unsigned int nr;
};

struct cpu;

bool tlbi_is(u32 key);
void tlbi_execute(struct cpu *cpu, u32 key, u64 operand);
void tlbi_complete(struct cpu *cpu, bool shared);

#endif
