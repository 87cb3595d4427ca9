/* SPDX-License-Identifier: GPL-2.0 */
#ifndef MODEL_IRQ_H
#define MODEL_IRQ_H

#include "base.h"

/* The interrupt numbers of QEMU's virt machine: PPIs 5 and 7. */
#define IRQ_SPE BIT(21)
#define IRQ_PMU BIT(23)

struct irq {
	u32 level; /* the lines as the PMU and SPE drive them */
	u32 pending; /* the lines as the GIC was told */
};

struct cpu;

void irq_set(struct irq *irq, u32 line, bool high);
void irq_acknowledged(struct irq *irq);
void irq_deliver(struct cpu *cpu);

#endif
