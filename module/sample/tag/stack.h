/* SPDX-License-Identifier: GPL-2.0 */
/* The stacks of tasks and of interrupts. */
#ifndef PMUK_SAMPLE_TAG_STACK_H
#define PMUK_SAMPLE_TAG_STACK_H

#include "tag.h"

void pmuk_stack_init(void);

/* Why the stacks of tasks other than the sampled one go unrecognized, or NULL. */
const char *pmuk_stack_why_partial(void);

/* Finds this CPU's interrupt stack. Call it with preemption off, before tagging here. */
void pmuk_stack_find_irq_stack(void);

/* Tags @addr if it is on the stack of @pid, of this CPU's interrupts, or one just seen. */
bool pmuk_tag_known_stack(struct pmuk_tagger *tagger, unsigned long addr, pid_t pid,
			  struct pmuk_tag *tag);

/* Tags @addr if its vmalloc mapping, which is RAM and begins at @start, is some task's stack. */
bool pmuk_tag_any_stack(struct pmuk_tagger *tagger, unsigned long addr, unsigned long start,
			struct pmuk_tag *tag);

void pmuk_stack_exit(void);

#endif
