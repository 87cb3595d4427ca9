// SPDX-License-Identifier: GPL-2.0
#include <linux/mm.h>
#include <linux/rcupdate.h>
#include <linux/seq_file.h>

#include "image.h"
#include "peek.h"
#include "percpu.h"
#include "ranges.h"
#include "slab.h"
#include "stack.h"
#include "tag.h"
#include "vmalloc.h"

static void tag_linear(struct pmuk_tagger *tagger, unsigned long addr, pid_t pid,
		       struct pmuk_tag *tag)
{
	if (pmuk_tag_slab(tagger, addr, tag))
		return;
	if (!IS_ENABLED(CONFIG_VMAP_STACK) && pmuk_tag_known_stack(tagger, addr, pid, tag))
		return;
	pmuk_tag_set(tag, PMUK_REGION_PAGE, PMUK_NAME_NONE, offset_in_page(addr));
}

/* Modules and the kernel's image lie among the vmalloc mappings. */
static void tag_mapped(struct pmuk_tagger *tagger, unsigned long addr, pid_t pid,
		       struct pmuk_tag *tag)
{
	if (pmuk_tag_known_stack(tagger, addr, pid, tag) || pmuk_tag_image(addr, tag) ||
	    pmuk_tag_module(tagger, addr, tag))
		return;
	pmuk_tag_vmalloc(tagger, addr, tag);
}

static void tag_kernel(struct pmuk_tagger *tagger, unsigned long addr, pid_t pid,
		       struct pmuk_tag *tag)
{
	if (pmuk_tag_registered(tagger, addr, tag) || pmuk_tag_first_chunk(tagger, addr, tag))
		return;
	if (__is_lm_address(addr))
		tag_linear(tagger, addr, pid, tag);
	else if (addr >= MODULES_VADDR && addr < VMALLOC_END)
		tag_mapped(tagger, addr, pid, tag);
	else if (addr >= VMEMMAP_START && addr < VMEMMAP_END)
		pmuk_tag_set(tag, PMUK_REGION_PAGE_ARRAY, PMUK_NAME_PAGE,
			     (addr - VMEMMAP_START) % sizeof(struct page));
}

void pmuk_tag(struct pmuk_tagger *tagger, unsigned long addr, pid_t pid, struct pmuk_tag *tag)
{
	*tag = (struct pmuk_tag){};
	if (!(addr & BIT(55))) {
		tag->region = PMUK_REGION_USER;
		return;
	}
	rcu_read_lock();
	tag_kernel(tagger, addr, pid, tag);
	rcu_read_unlock();
}

static void show_tag(struct seq_file *m, const char *name, const char *why_off)
{
	seq_printf(m, "tag    name=%s status=%s", name, why_off ? "off" : "on");
	if (why_off)
		seq_printf(m, " reason=\"%s\"", why_off);
	seq_putc(m, '\n');
}

void pmuk_tag_show_caps(struct seq_file *m)
{
	show_tag(m, "slab", pmuk_slab_why_off());
	show_tag(m, "percpu", pmuk_percpu_why_partial());
	show_tag(m, "percpu_dynamic", pmuk_percpu_why_no_chunks());
	show_tag(m, "stack", pmuk_stack_why_partial());
	show_tag(m, "symbols",
		 IS_ENABLED(CONFIG_KALLSYMS_ALL) ?
			 NULL :
			 "no CONFIG_KALLSYMS_ALL, so only pmuk report can name variables");
}

int pmuk_tag_init(void)
{
	int err;

	pmuk_image_init();
	pmuk_stack_init();
	pmuk_slab_init();
	err = pmuk_ranges_init();
	if (err)
		return err;
	err = pmuk_percpu_init();
	if (err)
		pmuk_ranges_exit();
	return err;
}

void pmuk_tag_exit(void)
{
	pmuk_percpu_exit();
	pmuk_stack_exit();
	pmuk_ranges_exit();
}
