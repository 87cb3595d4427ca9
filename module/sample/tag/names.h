/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The objects that one session's samples name. They are copies, since a slab cache or a module may
 * be gone by the time that its samples are read.
 */
#ifndef PMUK_SAMPLE_TAG_NAMES_H
#define PMUK_SAMPLE_TAG_NAMES_H

#include <linux/types.h>
#include <uapi/pmuk/sample_stream.h>

#define PMUK_NAMES_MAX 2048

/* Objects are compared as memory, so unused bytes are zero. */
struct pmuk_object {
	char name[PMUK_OBJECT_NAME_SIZE];
	u64 size;
	unsigned long percpu_base; /* the __percpu pointer at which it starts, or 0 */
	u32 flags; /* PMUK_OBJECT_* */
	u32 region; /* enum pmuk_region */
};

/* The ids that are the same in every table. */
enum pmuk_fixed_name {
	PMUK_NAME_NONE,
	PMUK_NAME_VMLINUX,
	PMUK_NAME_PERCPU_STATIC,
	PMUK_NAME_PERCPU_DYNAMIC,
	PMUK_NAME_TASK_STACK,
	PMUK_NAME_IRQ_STACK,
	PMUK_NAME_PAGE,
	PMUK_FIXED_NAMES,
};

struct pmuk_names;

/* Free it with kvfree(). */
struct pmuk_names *pmuk_names_create(void);

/* The id of @object, which lives at @key, or PMUK_NAME_NONE if the table is full. NMI-safe. */
u32 pmuk_names_add(struct pmuk_names *names, const void *key, const struct pmuk_object *object);

const struct pmuk_object *pmuk_names_get(const struct pmuk_names *names, u32 id);

#endif
