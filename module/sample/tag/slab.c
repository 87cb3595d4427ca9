// SPDX-License-Identifier: GPL-2.0
#include <linux/hash.h>
#include <linux/sched.h>
#include <linux/kfence.h>
#include <linux/slab.h>

#include "peek.h"
#include "slab.h"
#include "slab_layout.h"

static struct pmuk_slab_layout layout __ro_after_init;
static const char *why_off __ro_after_init;
/* The cache that every struct kmem_cache comes from. */
static unsigned long cache_of_caches __ro_after_init;

static unsigned long cache_of(unsigned long addr)
{
	const struct page *slab = pmuk_slab_page(pmuk_untag(addr));

	return slab ? pmuk_page_word(slab, layout.cache) : 0;
}

/* The slab may have been freed since it was seen, so @cache may be anything. */
static bool read_cache(unsigned long cache, struct pmuk_object *object,
		       struct pmuk_cache_memo *memo)
{
	union pmuk_cache_head head;
	bool red_zone;

	if (cache_of(cache) != cache_of_caches ||
	    copy_from_kernel_nofault(&head, (const void *)cache, sizeof(head)) ||
	    !pmuk_slab_read_name(object->name, sizeof(object->name), head.words[layout.name]))
		return false;
	object->region = PMUK_REGION_SLAB;
	object->size = head.ints[layout.object_size];
	if (layout.merging && (s32)head.ints[layout.users] > 1)
		object->flags = PMUK_OBJECT_MERGED;

	red_zone = head.ints[layout.flags] & (__force u32)SLAB_RED_ZONE;
	memo->red_zone = red_zone ? head.ints[layout.align] : 0;
	memo->stride = !red_zone || layout.red_zone_verified ? head.ints[layout.stride] : 0;
	return true;
}

static const struct pmuk_cache_memo *look_up_cache(struct pmuk_tagger *tagger, unsigned long cache)
{
	struct pmuk_cache_memo *memo = &tagger->caches[hash_long(cache, PMUK_CACHE_MEMO_BITS)];

	if (memo->cache != cache || memo->batch != tagger->batch) {
		struct pmuk_object object = {};

		*memo = (struct pmuk_cache_memo){ .cache = cache, .batch = tagger->batch };
		if (read_cache(cache, &object, memo))
			memo->object = pmuk_names_add(tagger->names, (void *)cache, &object);
	}
	return memo;
}

/* No slab is of so high an order, but a page that changes under us may claim one. */
static unsigned long slab_size(struct page *slab)
{
	return PAGE_SIZE << (compound_order(slab) & 15);
}

bool pmuk_tag_slab(struct pmuk_tagger *tagger, unsigned long addr, struct pmuk_tag *tag)
{
	struct page *slab = pmuk_slab_page(addr);
	const struct pmuk_cache_memo *memo;
	unsigned long in_slab, in_slot;

	if (!slab)
		return false;
	tag->region = PMUK_REGION_SLAB;
	if (why_off)
		return true;

	memo = look_up_cache(tagger, pmuk_page_word(slab, layout.cache));
	tag->object = memo->object;
	if (!memo->stride || is_kfence_address((const void *)addr))
		return true;
	in_slab = addr - pmuk_untag((unsigned long)page_address(slab));
	in_slot = in_slab % memo->stride;
	/* What is left after the last object holds the allocator's own data. */
	if (in_slot >= memo->red_zone && in_slab - in_slot + memo->stride <= slab_size(slab))
		pmuk_tag_set(tag, PMUK_REGION_SLAB, memo->object, in_slot - memo->red_zone);
	return true;
}

/* What was learnt from caches of our own must also hold for the kernel's. */
static const char *verify_layout(void)
{
	unsigned long cache = cache_of((unsigned long)current);
	struct pmuk_object object = {};
	struct pmuk_cache_memo memo;

	cache_of_caches = cache_of(cache);
	if (!cache_of_caches || !read_cache(cache_of_caches, &object, &memo) ||
	    strcmp(object.name, "kmem_cache") != 0 || !read_cache(cache, &object, &memo) ||
	    object.size != kmem_cache_size((struct kmem_cache *)cache) ||
	    object.size < sizeof(*current))
		return "the layout that was learnt does not fit the kernel's own caches";
	return NULL;
}

void pmuk_slab_init(void)
{
	why_off = pmuk_slab_learn(&layout) ?: verify_layout();
}

const char *pmuk_slab_why_off(void)
{
	return why_off;
}
