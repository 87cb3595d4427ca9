// SPDX-License-Identifier: GPL-2.0
/*
 * The generic timer's count, for SPE's timestamps. A plugin cannot read it. So the model notes what
 * the kernel last read, and adds a nanosecond an instruction, as QEMU's instruction counting does.
 */
#include <string.h>

#include "cpu.h"
#include "encoding.h"
#include "guest.h"
#include "timer.h"

static bool being_read;
static u64 last_count, instructions_then;

static u64 instructions(void)
{
	u64 sum = 0;

	for (const struct cpu *cpu = cpus; cpu < cpus + nr_cpus; cpu++)
		for (unsigned int el = 0; el < NR_ELS; el++)
			sum += cpu->tallies[el][T_INSTRUCTIONS];
	return sum;
}

static void before_read(unsigned int unreliable_cpu, void *unused)
{
	being_read = true;
}

static void after_read(unsigned int unreliable_cpu, void *reg)
{
	if (!being_read)
		return;
	being_read = false;
	last_count = guest_read(GPOINTER_TO_UINT(reg));
	instructions_then = instructions();
}

static bool reads_timer(u32 word)
{
	u32 key = sys_is_read(word) && sys_rt(word) != REG_XZR ? sys_key(word) : 0;

	return key == CNTVCT_EL0 || key == CNTVCTSS_EL0 || key == CNTPCT_EL0 || key == CNTPCTSS_EL0;
}

/* Zero at the start of a page. */
static u32 word_before(u64 va)
{
	g_autoptr(GByteArray) bytes = g_byte_array_new();
	u32 word = 0;

	if (va % BLOCK_PAGE && qemu_plugin_read_memory_vaddr(va - 4, bytes, sizeof(word)))
		memcpy(&word, bytes->data, sizeof(word));
	return GUINT32_FROM_LE(word);
}

/* A read of the timer ends its block, so its result is there when the next block begins. */
void timer_instrument(struct qemu_plugin_tb *tb, u32 last_word)
{
	u64 start = qemu_plugin_tb_vaddr(tb);
	size_t last = qemu_plugin_tb_n_insns(tb) - 1;
	u32 previous;

	if (!(start >> 63))
		return;
	previous = word_before(start);
	if (reads_timer(previous))
		qemu_plugin_register_vcpu_tb_exec_cb(tb, after_read, QEMU_PLUGIN_CB_R_REGS,
						     GUINT_TO_POINTER(sys_rt(previous)));
	if (reads_timer(last_word))
		qemu_plugin_register_vcpu_insn_exec_cb(qemu_plugin_tb_get_insn(tb, last),
						       before_read, QEMU_PLUGIN_CB_NO_REGS, NULL);
}

/* Never goes back, even if the estimate had run ahead. */
u64 timer_now(void)
{
	static u64 latest;
	u64 now = instructions(), ns = now - MIN(now, instructions_then);

	latest = MAX(latest, last_count + ns * (guest_read(REG_CNTFRQ) / 1000) / 1000000);
	return latest;
}
