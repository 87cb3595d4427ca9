// SPDX-License-Identifier: GPL-2.0
/* Level-triggered interrupts. A plugin has no wire to the GIC, so it sets their pending bits. */
#include "cpu.h"
#include "fail.h"
#include "guest.h"

#define GICR_SGI_BASE 0x080b0000ULL
#define GICR_STRIDE   0x20000ULL
#define GICR_ISPENDR0 0x200
#define GICR_ICPENDR0 0x280

void irq_set(struct irq *irq, u32 line, bool high)
{
	irq->level = high ? irq->level | line : irq->level & ~line;
}

/* An acknowledgement clears the pending bit, which a line that stays high must set again. */
void irq_acknowledged(struct irq *irq)
{
	irq->pending &= ~irq->level;
}

static void write_gic(const struct cpu *cpu, unsigned int reg, u32 lines)
{
	u32 value = GUINT32_TO_LE(lines);

	if (lines &&
	    !guest_store(GICR_SGI_BASE + GICR_STRIDE * cpu->index + reg, &value, sizeof(value)))
		fail("cannot raise an interrupt: the model needs -M virt,gic-version=3");
}

/* Call only before a block or its last instruction: elsewhere QEMU aborts on an interrupt. */
void irq_deliver(struct cpu *cpu)
{
	struct irq *irq = &cpu->irq;

	write_gic(cpu, GICR_ISPENDR0, irq->level & ~irq->pending);
	write_gic(cpu, GICR_ICPENDR0, irq->pending & ~irq->level);
	irq->pending = irq->level;
}
