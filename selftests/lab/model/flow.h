/* SPDX-License-Identifier: GPL-2.0 */
#ifndef MODEL_FLOW_H
#define MODEL_FLOW_H

#include "block.h"

/* Where a CPU is in its instruction stream. */
struct flow {
	const struct block *block; /* the one that runs, or that ran last; may be NULL */
	u64 pc; /* of its start */
	u64 next, target; /* where it can go on, if @foreseen */
	bool foreseen;
	u32 last_kinds;
	u64 line; /* of the last fetch; NO_LINE if the next instruction needs a new one */
};

#define NO_LINE 1

struct cpu;

void flow_forget(struct flow *flow);
void flow_enter(struct cpu *cpu, const struct block *block);
void flow_replay(struct cpu *cpu, const struct insn *insn);
void flow_exception(struct cpu *cpu, bool synchronous, u64 from, u64 to);

#endif
