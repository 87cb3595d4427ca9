// SPDX-License-Identifier: GPL-2.0
/* As it loads, two CPUs share one cache line falsely, one truly, and keep two others apart. */
#include <linux/cpu.h>
#include <linux/delay.h>
#include <linux/module.h>
#include <linux/workqueue.h>

#define BURSTS 40
#define ROUNDS 2000

struct sharing_packed {
	long produced;
	long limit;
};

struct sharing_padded {
	long produced ____cacheline_aligned;
	long limit ____cacheline_aligned;
};

struct sharing_same {
	long both;
};

static struct sharing_packed packed ____cacheline_aligned;
static struct sharing_padded padded;
static struct sharing_same same ____cacheline_aligned;

/* The pauses let an emulator, which runs one CPU at a time, take turns. */
static void produce(struct work_struct *work)
{
	long i;

	for (i = 0; i < BURSTS * ROUNDS; i++) {
		WRITE_ONCE(packed.produced, i);
		WRITE_ONCE(padded.produced, i);
		WRITE_ONCE(same.both, i);
		if (i % ROUNDS == 0)
			usleep_range(100, 200);
	}
}

static void consume(struct work_struct *work)
{
	long i;

	for (i = 0; i < BURSTS * ROUNDS; i++) {
		READ_ONCE(packed.limit);
		READ_ONCE(padded.limit);
		READ_ONCE(same.both);
		if (i % ROUNDS == 0)
			usleep_range(100, 200);
	}
}

static DECLARE_WORK(producer, produce);
static DECLARE_WORK(consumer, consume);

static int __init sharing_init(void)
{
	int error = -ENODEV;

	cpus_read_lock();
	if (cpu_online(0) && cpu_online(1)) {
		queue_work_on(0, system_long_wq, &producer);
		queue_work_on(1, system_long_wq, &consumer);
		flush_work(&producer);
		flush_work(&consumer);
		error = 0;
	}
	cpus_read_unlock();
	return error;
}

static void __exit sharing_exit(void)
{
}

module_init(sharing_init);
module_exit(sharing_exit);
MODULE_DESCRIPTION("False sharing for pmuk's tests");
MODULE_LICENSE("GPL");
