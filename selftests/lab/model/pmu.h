/* SPDX-License-Identifier: GPL-2.0 */
#ifndef MODEL_PMU_H
#define MODEL_PMU_H

#include "events.h"

#define CYCLE_COUNTER 31

struct counter {
	u64 value;
	u32 type;
	const struct event *event; /* NULL if the CPU does not count that event */
	u64 seen; /* the event's total when @value was last brought up to date */
};

/* Counters are derived from the tallies, and only when someone looks or one may overflow. */
struct pmu {
	unsigned int version; /* ID_AA64DFR0_EL1.PMUVer */
	unsigned int nr_counters;
	u32 identity; /* PMCR_EL0's top half */
	u32 control, select;
	u32 enabled, interrupts, overflows;
	u32 live; /* the counters that are running */
	bool counts_kinds; /* one of them needs the operation mix */
	s64 slack; /* the cycles that may pass before pmu_poll() is due */
	struct counter counters[CYCLE_COUNTER + 1];
};

struct cpu;

void pmu_init(struct cpu *cpu);
void pmu_power_down(struct cpu *cpu);
void pmu_poll(struct cpu *cpu);
bool pmu_has_register(u32 key);
bool pmu_may_access(const struct cpu *cpu, u32 key, bool read, unsigned int el);
u64 pmu_read(struct cpu *cpu, u32 key);
void pmu_write(struct cpu *cpu, u32 key, u64 value, unsigned int el);

#endif
