// SPDX-License-Identifier: GPL-2.0
/*
 * Barriers and maintenance that QEMU does without and silicon does not. These rules need a
 * history; those that need none stand with the unit that they guard.
 */
#include <string.h>

#include "cpu.h"
#include "fail.h"
#include "guest.h"

#define CTR_IDC BIT(28)
#define CTR_DIC BIT(29)

#define NOP 0xd503201f

/* Lines that the kernel wrote lately. A later store may push one out: a fault then goes unseen. */
static struct written {
	u64 line;
	u16 words; /* a bit for each that is not yet fit to be run */
	bool cleaned;
} written[1024];

static bool needs_clean, needs_invalidation;

/* With no level below the point of unification, cleaning is needless whatever IDC says. */
void rules_init(void)
{
	u64 ctr = guest_read(REG_CTR), clidr = guest_read(REG_CLIDR);

	needs_clean = !(ctr & CTR_IDC) && (bits(clidr, 29, 27) || bits(clidr, 23, 21));
	needs_invalidation = !(ctr & CTR_DIC);
}

void rules_forget_code(void)
{
	memset(written, 0, sizeof(written));
}

static void complete(enum awaited *awaited, bool shared)
{
	if (*awaited == AWAITS_DSB || (*awaited == AWAITS_SHARED_DSB && shared))
		*awaited = AWAITS_ISB;
}

/* Only a DSB for both loads and stores completes maintenance. The nXS forms always are. */
void rules_dsb(struct cpu *cpu, u32 word)
{
	bool nxs = bits(word, 7, 5) == 1, shared = bits(word, 11, 10) != 1;

	if (!nxs && bits(word, 9, 8) != 3)
		return;
	tlbi_complete(cpu, shared);
	complete(&cpu->rules.tlbi, shared);
	complete(&cpu->rules.code, shared);
}

static void synchronize(enum awaited *awaited)
{
	if (*awaited == AWAITS_ISB)
		*awaited = AWAITS_NOTHING;
}

void rules_isb(struct cpu *cpu)
{
	synchronize(&cpu->rules.tlbi);
	synchronize(&cpu->rules.code);
	synchronize(&cpu->rules.select);
	synchronize(&cpu->rules.spe_setup);
}

/* A handler is not to blame for the sequence that it interrupts. */
void rules_exception(struct cpu *cpu)
{
	cpu->rules = (struct rules){};
}

void rules_tlbi(struct cpu *cpu, bool broadcast)
{
	cpu->rules.tlbi = MAX(cpu->rules.tlbi, broadcast ? AWAITS_SHARED_DSB : AWAITS_DSB);
}

static const char *missing(enum awaited awaited)
{
	if (awaited == AWAITS_ISB)
		return "an ISB";
	return awaited == AWAITS_DSB ? "a DSB and an ISB" : "a DSB ISH and an ISB";
}

void rules_counting_starts(const struct cpu *cpu)
{
	if (cpu->rules.tlbi)
		forbid(cpu, "counting starts after a TLBI that still needs %s",
		       missing(cpu->rules.tlbi));
}

static struct written *slot_of(u64 pa)
{
	return &written[(pa >> LINE_SHIFT) % ARRAY_SIZE(written)];
}

static struct written *find_written(u64 pa)
{
	struct written *slot = slot_of(pa);

	return slot->line == pa >> LINE_SHIFT && slot->words ? slot : NULL;
}

static u16 words_of(u64 pa, unsigned int size)
{
	return GENMASK((pa % LINE_BYTES + size - 1) / 4, pa % LINE_BYTES / 4);
}

void rules_stored(u64 pa, unsigned int size)
{
	struct written *slot = slot_of(pa);

	if (!needs_invalidation)
		return;
	if (slot->line != pa >> LINE_SHIFT)
		*slot = (struct written){ .line = pa >> LINE_SHIFT };
	slot->words |= words_of(pa, size);
	slot->cleaned = !needs_clean;
}

void rules_code_cleaned(u64 pa)
{
	struct written *slot = find_written(pa);

	if (slot)
		slot->cleaned = true;
}

void rules_code_invalidated(struct cpu *cpu, u64 pa)
{
	struct written *slot = find_written(pa);

	if (!slot || !slot->cleaned)
		return;
	slot->words = 0;
	cpu->rules.code = AWAITS_DSB;
	cpu->rules.code_line = slot->line;
}

void rules_all_code_invalidated(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(written); i++)
		if (written[i].cleaned)
			written[i].words = 0;
}

/* B, BL, NOP and the exception calls may be changed while they run, as Linux's patching does. */
static bool may_be_patched_live(u32 word)
{
	return bits(word, 30, 26) == 0x05 || word == NOP || bits(word, 31, 24) == 0xd4;
}

/* The kernel has come from another page to the instruction @word at @pa. */
void rules_code_entered(const struct cpu *cpu, u64 pa, u32 word)
{
	const struct written *slot = find_written(pa);

	if (slot && slot->words & words_of(pa, 4) && !may_be_patched_live(word))
		forbid(cpu, "newly written code runs with no %s",
		       slot->cleaned ? "IC IVAU" : "DC CVAU before its IC IVAU");
	if (cpu->rules.code && cpu->rules.code_line == pa >> LINE_SHIFT)
		forbid(cpu, "newly written code runs after an IC IVAU that still needs %s",
		       missing(cpu->rules.code));
}
