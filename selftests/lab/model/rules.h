/* SPDX-License-Identifier: GPL-2.0 */
#ifndef MODEL_RULES_H
#define MODEL_RULES_H

#include "base.h"

/* What an operation still needs before its effect is certain. */
enum awaited {
	AWAITS_NOTHING,
	AWAITS_ISB,
	AWAITS_DSB,
	AWAITS_SHARED_DSB
};

struct rules {
	enum awaited tlbi;
	enum awaited code; /* the IC IVAU of newly written code, at code_line */
	u64 code_line;
	enum awaited select; /* a write to PMSELR_EL0 */
	enum awaited spe_setup; /* writes to SPE's controls */
};

struct cpu;

void rules_init(void);
void rules_forget_code(void);
void rules_dsb(struct cpu *cpu, u32 word);
void rules_isb(struct cpu *cpu);
void rules_exception(struct cpu *cpu);
void rules_tlbi(struct cpu *cpu, bool broadcast);
void rules_counting_starts(const struct cpu *cpu);
void rules_stored(u64 pa, unsigned int size);
void rules_code_cleaned(u64 pa);
void rules_code_invalidated(struct cpu *cpu, u64 pa);
void rules_all_code_invalidated(void);
void rules_code_entered(const struct cpu *cpu, u64 pa, u32 word);

#endif
