// SPDX-License-Identifier: GPL-2.0
/* The registers of the Statistical Profiling Extension, version 1, and the rules for using them. */
#include <inttypes.h>

#include "cpu.h"
#include "encoding.h"
#include "fail.h"
#include "guest.h"
#include "plugin.h"

#define PMSCR_USER   BIT(0)
#define PMSCR_KERNEL BIT(1)
#define PMSCR_BITS   (GENMASK(6, 3) | PMSCR_KERNEL | PMSCR_USER)

#define PMSEVFR_BITS (GENMASK(63, 48) | GENMASK(31, 24) | GENMASK(15, 12) | 0xaa)
#define PMBSR_BITS   (GENMASK(31, 26) | GENMASK(19, 0))
#define PMBIDR_P     BIT(4)

/* Three filters, whole instructions, data sources, 64-byte records, 12-bit latencies. */
#define PMSIDR (GENMASK(4, 0) | 6 << 12 | 2 << 16)

static bool buffer_on(const struct spe *spe)
{
	return spe->pmblimitr & PMBLIMITR_E && !(spe->pmbsr & PMBSR_S);
}

/* Call after any change to the enables or the status. */
void spe_update(struct cpu *cpu)
{
	struct spe *spe = &cpu->spe;
	u64 pmscr = buffer_on(spe) ? spe->pmscr[spe->vhe] : 0;

	spe->levels =
		(pmscr & PMSCR_USER ? BIT(0) : 0) | (pmscr & PMSCR_KERNEL ? BIT(1 + spe->vhe) : 0);
	irq_set(&cpu->irq, IRQ_SPE, spe->pmbsr & PMBSR_S);
}

void spe_power_down(struct cpu *cpu)
{
	cpu->spe = (struct spe){ .random = random_next(&cpu->random) };
	spe_update(cpu);
}

bool spe_has_register(u32 key)
{
	switch (key) {
	case PMSCR_EL1:
	case PMSCR_EL2:
	case PMSCR_EL12:
	case PMSICR_EL1 ... PMBPTR_EL1:
	case PMBSR_EL1:
	case PMBIDR_EL1:
		return true;
	default:
		return false;
	}
}

/* False if the access is undefined. */
bool spe_may_access(const struct cpu *cpu, u32 key, bool read, unsigned int el)
{
	if (!cpu->config.spe || el < (sys_op1(key) ? 2U : 1U))
		return false;
	if (key != PMBIDR_EL1 && cpu->config.spe_owner == SPE_OWNER_HIGHER)
		forbid(cpu,
		       "an SPE register is used, but PMBIDR_EL1.P says that a higher exception level owns them");
	return read || (key != PMBIDR_EL1 && key != PMSIDR_EL1);
}

/* The register that @key names, and its writable bits. */
static u64 *storage(struct spe *spe, u32 key, unsigned int el, u64 *mask)
{
	*mask = UINT64_MAX;
	switch (key) {
	case PMSIRR_EL1:
		*mask = PMSIRR_INTERVAL | PMSIRR_RND;
		return &spe->pmsirr;
	case PMSFCR_EL1:
		*mask = PMSFCR_TYPES | PMSFCR_FE | PMSFCR_FT | PMSFCR_FL;
		return &spe->pmsfcr;
	case PMSEVFR_EL1:
		*mask = PMSEVFR_BITS;
		return &spe->pmsevfr;
	case PMSLATFR_EL1:
		*mask = GENMASK(11, 0);
		return &spe->pmslatfr;
	case PMBLIMITR_EL1:
		*mask = PMBLIMITR_LIMIT | PMBLIMITR_E;
		return &spe->pmblimitr;
	case PMBPTR_EL1:
		return &spe->pmbptr;
	case PMBSR_EL1:
		*mask = PMBSR_BITS;
		return &spe->pmbsr;
	default:
		*mask = PMSCR_BITS;
		return &spe->pmscr[key == PMSCR_EL2 ||
				   (key == PMSCR_EL1 && el == 2 && guest_vhe())];
	}
}

u64 spe_read(struct cpu *cpu, u32 key, unsigned int el)
{
	u64 mask;

	spe_retire(cpu, false, 0);
	switch (key) {
	case PMSIDR_EL1:
		return PMSIDR;
	case PMBIDR_EL1:
		return __builtin_ctz(cpu->config.spe_align) |
		       (cpu->config.spe_owner == SPE_OWNER_HIGHER ? PMBIDR_P : 0);
	case PMSICR_EL1:
		return cpu->spe.count;
	default:
		return *storage(&cpu->spe, key, el, &mask);
	}
}

/* PSB CSYNC meets DRAIN_NEEDS_PSB, and a DSB after it DRAIN_NEEDS_DSB. */
void spe_barrier(struct spe *spe, enum drain met)
{
	if (spe->drain == met)
		spe->drain--;
}

static void check_drained(const struct cpu *cpu)
{
	if (cpu->spe.drain != DRAINED)
		forbid(cpu,
		       "the SPE buffer is moved or disabled with records in flight: it needs PSB CSYNC and a DSB first");
}

static void check_buffer(const struct cpu *cpu)
{
	u64 pointer = cpu->spe.pmbptr, limit = cpu->spe.pmblimitr & PMBLIMITR_LIMIT;

	if (pointer % cpu->config.spe_align)
		forbid(cpu, "the SPE buffer is enabled at %#" PRIx64 ", which is not aligned to %u",
		       pointer, cpu->config.spe_align);
	if (pointer >= limit || limit - pointer < SPE_MAX_RECORD)
		forbid(cpu,
		       "the SPE buffer is enabled at %#" PRIx64
		       " with no room for a record below its limit %#" PRIx64,
		       pointer, limit);
}

static void check_controls(const struct cpu *cpu)
{
	const struct spe *spe = &cpu->spe;

	if (!(spe->pmsirr & PMSIRR_INTERVAL))
		forbid(cpu, "SPE is profiling with an interval of 0");
	if ((spe->pmsfcr & PMSFCR_FT && !(spe->pmsfcr & PMSFCR_TYPES)) ||
	    (spe->pmsfcr & PMSFCR_FE && !spe->pmsevfr) ||
	    (spe->pmsfcr & PMSFCR_FL && !spe->pmslatfr))
		forbid(cpu, "SPE is profiling with a filter that is enabled but empty");
}

void spe_write(struct cpu *cpu, u32 key, u64 value, unsigned int el)
{
	bool is_pmscr = key == PMSCR_EL1 || key == PMSCR_EL2 || key == PMSCR_EL12;
	struct spe *spe = &cpu->spe;
	bool was_on, was_profiling;
	u64 mask, *reg;

	spe_retire(cpu, false, 0);
	was_on = buffer_on(spe);
	was_profiling = spe->levels;
	if (key == PMBPTR_EL1 || (key == PMBLIMITR_EL1 && !(value & PMBLIMITR_E)))
		check_drained(cpu);
	if (key == PMSICR_EL1) {
		spe->count = value;
	} else {
		reg = storage(spe, key, el, &mask);
		*reg = value & mask;
	}
	spe->vhe = guest_vhe();
	spe_update(cpu);

	if (buffer_on(spe) && (!was_on || key == PMBPTR_EL1 || key == PMBLIMITR_EL1))
		check_buffer(cpu);
	if (spe->levels)
		check_controls(cpu);
	if (is_pmscr && spe->levels && !was_profiling && cpu->rules.spe_setup)
		forbid(cpu, "SPE profiling starts with no ISB since its controls were written");
	if (spe->pmblimitr & PMBLIMITR_E) {
		plugin_activate();
		if (!is_pmscr)
			cpu->rules.spe_setup = AWAITS_ISB;
	}
}
