// SPDX-License-Identifier: GPL-2.0
#include <linux/bug.h>
#include <linux/module.h>
#include <linux/mutex.h>
#include <linux/slab.h>
#include <linux/string.h>

static char *fault = "warning";
module_param(fault, charp, 0);
MODULE_PARM_DESC(fault,
		 "warning, or for the debug kernel: overrun, shift, deadlock, sleep or leak");

static void commit_warning(void)
{
	WARN(true, "lab_warn: as asked\n");
}

static void commit_overrun(void)
{
	u8 *bytes = kzalloc(5, GFP_KERNEL);

	OPTIMIZER_HIDE_VAR(bytes);
	if (bytes)
		WRITE_ONCE(bytes[5], 1);
	kfree(bytes);
}

static void commit_shift(void)
{
	unsigned int bits = 32;

	OPTIMIZER_HIDE_VAR(bits);
	pr_info("%u\n", 1U << bits);
}

static void lock_both(struct mutex *outer, struct mutex *inner)
{
	mutex_lock(outer);
	mutex_lock(inner);
	mutex_unlock(inner);
	mutex_unlock(outer);
}

static void commit_deadlock(void)
{
	static DEFINE_MUTEX(one);
	static DEFINE_MUTEX(other);

	lock_both(&one, &other);
	lock_both(&other, &one);
}

static void commit_sleep(void)
{
	preempt_disable();
	might_sleep();
	preempt_enable();
}

/* Several, since a stale copy of one pointer on a stack would hide that leak. */
static void commit_leak(void)
{
	int i;

	for (i = 0; i < 8; i++) {
		void *lost = kzalloc(200, GFP_KERNEL);

		barrier_data(lost);
	}
}

static const struct {
	const char *name;
	void (*commit)(void);
} faults[] = {
	{ "warning", commit_warning },	 { "overrun", commit_overrun }, { "shift", commit_shift },
	{ "deadlock", commit_deadlock }, { "sleep", commit_sleep },	{ "leak", commit_leak },
};

static int __init lab_warn_init(void)
{
	size_t i;

	for (i = 0; i < ARRAY_SIZE(faults); i++) {
		if (!strcmp(fault, faults[i].name)) {
			faults[i].commit();
			return 0;
		}
	}
	return -EINVAL;
}
module_init(lab_warn_init);

MODULE_DESCRIPTION("Commits a fault when loaded, to show that the lab notices");
MODULE_LICENSE("GPL");
