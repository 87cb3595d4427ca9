// SPDX-License-Identifier: GPL-2.0
/*
 * A census of the kernel's page tables, for tests to check pmuk's mappings by. Set the parameters
 * start and end, and read the parameter census.
 */
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/pgtable.h>
#include <linux/sysfs.h>

struct census {
	unsigned long mapped, executable, writable_and_executable, uncached;
	unsigned long adjacent_pages, adjacent_frames;
	unsigned long last_address, last_pfn;
};

static unsigned long start, end;
module_param(start, ulong, 0600);
module_param(end, ulong, 0600);

/* Returns the descriptor of the page or block at @address, or an invalid one. */
static pte_t descriptor_of(unsigned long address)
{
	pgd_t *root = phys_to_virt(read_sysreg(ttbr1_el1) & GENMASK(47, PAGE_SHIFT));
	p4d_t *p4d = p4d_offset(pgd_offset_pgd(root, address), address);
	pud_t *pud = pud_offset(p4d, address);
	pmd_t *pmd = pmd_offset(pud, address);

	if (pmd_none(*pmd) || pmd_leaf(*pmd))
		return pmd_pte(*pmd);
	return READ_ONCE(*pte_offset_kernel(pmd, address));
}

static void count_page(struct census *census, unsigned long address)
{
	pte_t pte = descriptor_of(address);
	u64 bits = pte_val(pte);
	bool executable = !(bits & PTE_PXN) || !(bits & PTE_UXN);
	/* With the dirty-bit modifier, the core itself may make a read-only page writable. */
	bool writable = !(bits & PTE_RDONLY) || (bits & PTE_DBM);

	if (!(bits & PTE_VALID))
		return;
	if (census->mapped++) {
		census->adjacent_pages += address - census->last_address == PAGE_SIZE;
		census->adjacent_frames += abs((long)(pte_pfn(pte) - census->last_pfn)) == 1;
	}
	census->executable += executable;
	census->writable_and_executable += writable && executable;
	census->uncached += (bits & PTE_ATTRINDX_MASK) == PTE_ATTRINDX(MT_NORMAL_NC);
	census->last_address = address;
	census->last_pfn = pte_pfn(pte);
}

static int census_get(char *buffer, const struct kernel_param *param)
{
	struct census census = {};

	/* The range is an area of /proc/vmallocinfo, whose upper tables exist and never go. */
	if (start < VMALLOC_START || end > VMALLOC_END)
		return -EINVAL;
	for (unsigned long address = start; address < end; address += PAGE_SIZE)
		count_page(&census, address);
	return sysfs_emit(buffer, "%lu %lu %lu %lu %lu %lu\n", census.mapped, census.executable,
			  census.writable_and_executable, census.uncached, census.adjacent_pages,
			  census.adjacent_frames);
}

static const struct kernel_param_ops census_ops = { .get = census_get };
module_param_cb(census, &census_ops, NULL, 0400);

MODULE_DESCRIPTION("A census of kernel page tables, for pmuk's tests");
MODULE_LICENSE("GPL");
