/* SPDX-License-Identifier: GPL-2.0 */
/* Where SLUB keeps what tags need. struct slab and struct kmem_cache are private to it. */
#ifndef PMUK_SAMPLE_TAG_SLAB_LAYOUT_H
#define PMUK_SAMPLE_TAG_SLAB_LAYOUT_H

#include <linux/types.h>

/* The start of a struct kmem_cache, which has all the fields of interest. */
union pmuk_cache_head {
	u32 ints[48];
	unsigned long words[24];
};

struct pmuk_slab_layout {
	unsigned int cache; /* a word of the slab's struct page */
	unsigned int name; /* a word of the cache */
	unsigned int object_size, stride, align, flags, users; /* ints of the cache */
	bool merging; /* else @users is not known, and not needed */
	bool red_zone_verified; /* a red zone before an object was seen to be @align bytes */
};

/* Returns NULL, or why @layout could not be learnt. */
const char *pmuk_slab_learn(struct pmuk_slab_layout *layout);

/* Copies a cache's name, which is either in a slab or constant, and pads it with zeros. */
bool pmuk_slab_read_name(char *name, size_t size, unsigned long addr);

#endif
