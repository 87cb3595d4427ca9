/* SPDX-License-Identifier: GPL-2.0 */
/* Slab objects. */
#ifndef PMUK_SAMPLE_TAG_SLAB_H
#define PMUK_SAMPLE_TAG_SLAB_H

#include "tag.h"

void pmuk_slab_init(void);

/* Why slab tags have no object and no offset, or NULL. */
const char *pmuk_slab_why_off(void);

bool pmuk_tag_slab(struct pmuk_tagger *tagger, unsigned long addr, struct pmuk_tag *tag);

#endif
