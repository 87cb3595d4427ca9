// SPDX-License-Identifier: GPL-2.0
/* The instructions that the model takes over or watches even while it is idle. */
#include "cpu.h"
#include "encoding.h"
#include "fail.h"
#include "guest.h"
#include "idreg.h"
#include "plugin.h"
#include "sysreg.h"

#define HVC_0 0xd4000002
#define SMC_0 0xd4000003

/* An idle model allocates nothing: a callback's data is the instruction and its page offset. */
static void *pack(u32 word, u64 va)
{
	return GSIZE_TO_POINTER(va % BLOCK_PAGE << 32 | word);
}

static u32 word_of(const void *data)
{
	return GPOINTER_TO_SIZE(data);
}

/* Within a block QEMU keeps the PC's page up to date, but not its offset. */
static u64 pc_of(const void *data)
{
	return (guest_read(REG_PC) & ~(BLOCK_PAGE - 1)) | GPOINTER_TO_SIZE(data) >> 32;
}

static struct cpu *executing(const void *data)
{
	struct cpu *cpu;

	if (plugin_active)
		return running;
	cpu = cpu_identify();
	cpu->flow.pc = pc_of(data);
	return cpu;
}

static bool emulate_read(struct cpu *cpu, u32 key, unsigned int el, u64 *value)
{
	if (idreg_has_register(key))
		return el && idreg_read(cpu, key, value);
	if (pmu_has_register(key) && pmu_may_access(cpu, key, true, el))
		*value = pmu_read(cpu, key);
	else if (spe_has_register(key) && spe_may_access(cpu, key, true, el))
		*value = spe_read(cpu, key, el);
	else
		return false;
	return true;
}

static bool emulate_write(struct cpu *cpu, u32 key, unsigned int el, u64 value)
{
	if (pmu_has_register(key) && pmu_may_access(cpu, key, false, el))
		pmu_write(cpu, key, value, el);
	else if (spe_has_register(key) && spe_may_access(cpu, key, false, el))
		spe_write(cpu, key, value, el);
	else
		return false;
	return true;
}

/* False if QEMU is to deal with the MRS or MSR, be it by an exception. */
static bool emulate(struct cpu *cpu, u32 word)
{
	u64 value;

	if (!sys_is_read(word))
		return emulate_write(cpu, sys_key(word), guest_el(), guest_read(sys_rt(word)));
	if (!emulate_read(cpu, sys_key(word), guest_el(), &value))
		return false;
	guest_write(sys_rt(word), value);
	return true;
}

static void instead_of_move(unsigned int unreliable_cpu, void *data)
{
	struct cpu *cpu = executing(data);

	if (!emulate(cpu, word_of(data)))
		return;
	irq_deliver(cpu);
	qemu_plugin_set_pc(pc_of(data) + 4);
}

static void after_read(unsigned int unreliable_cpu, void *data)
{
	emulate(executing(data), word_of(data));
}

static void before_thread_id_write(unsigned int unreliable_cpu, void *data)
{
	u32 word = word_of(data);
	bool of_el2 = sys_key(word) == TPIDR_EL2;

	if (guest_el() > of_el2)
		executing(data)->thread_ids[of_el2] = guest_read(sys_rt(word));
}

static void before_firmware_call(unsigned int unreliable_cpu, void *data)
{
	if (guest_el())
		cpu_firmware_call(executing(data));
}

static void before_set_way(unsigned int unreliable_cpu, void *data)
{
	if (guest_el())
		forbid(executing(data),
		       "cache maintenance by set and way, which is not safe while the caches are on");
}

/*
 * QEMU charges a block's instructions to its clock on entry, so only the last may be skipped.
 * Every MSR of these registers is the last of its block. An MRS that is not runs as QEMU has it,
 * and gets its result replaced.
 */
static void take_over(struct qemu_plugin_tb *tb, size_t index, u32 word, void *data)
{
	if (sys_is_read(word) && index + 1 < qemu_plugin_tb_n_insns(tb))
		qemu_plugin_register_vcpu_insn_exec_cb(qemu_plugin_tb_get_insn(tb, index + 1),
						       after_read, QEMU_PLUGIN_CB_RW_REGS, data);
	else
		qemu_plugin_register_vcpu_insn_exec_cb(qemu_plugin_tb_get_insn(tb, index),
						       instead_of_move, QEMU_PLUGIN_CB_RW_REGS_PC,
						       data);
}

static qemu_plugin_vcpu_udata_cb_t watcher_of(u32 word)
{
	u32 key = sys_is_read(word) ? 0 : sys_key(word);

	if (word == HVC_0 || word == SMC_0)
		return before_firmware_call;
	if (key == TPIDR_EL1 || key == TPIDR_EL2)
		return before_thread_id_write;
	if (key == DC_ISW || key == DC_CSW || key == DC_CISW)
		return before_set_way;
	return NULL;
}

void sysreg_instrument(struct qemu_plugin_tb *tb, size_t index, u32 word)
{
	struct qemu_plugin_insn *insn = qemu_plugin_tb_get_insn(tb, index);
	qemu_plugin_vcpu_udata_cb_t watcher = watcher_of(word);
	void *data = pack(word, qemu_plugin_insn_vaddr(insn));
	u32 key = sys_key(word);

	if (watcher)
		qemu_plugin_register_vcpu_insn_exec_cb(insn, watcher, QEMU_PLUGIN_CB_R_REGS, data);
	else if (pmu_has_register(key) || spe_has_register(key) || idreg_has_register(key))
		take_over(tb, index, word, data);
}
