// SPDX-License-Identifier: GPL-2.0
#include <linux/delay.h>
#include <linux/ktime.h>
#include <linux/preempt.h>
#include <linux/sched.h>
#include <linux/smp.h>
#include <asm/daifflags.h>

#include "compat.h"
#include "window.h"

/* A hypervisor or firmware can stall any window now and then. More than this is the work's doing. */
#define MAX_OVERRUNS 2

/* A slow miss of every cache. */
#define COLD_ACCESS_NS 200

/*
 * Disables preemption on the meter's CPU. No hotplug lock is held, which would stall the machine
 * behind a long run: a CPU cannot go offline under a task that it cannot preempt.
 */
static int pin(struct pmuk_meter *meter)
{
	unsigned int cpu = meter->core->cpu;

	if (READ_ONCE(meter->cancelled))
		return pmuk_fail_killed(meter->error);
	if (get_cpu() == cpu && cpu_active(cpu))
		return 0;
	put_cpu();
	return pmuk_fail(meter->error, -ENODEV, "cpu=%u: it went offline during the run", cpu);
}

static void call_stretch(const struct pmuk_shot *shot, struct pmuk_frame *frame,
			 struct pmuk_observer *observer)
{
	u32 pmscr = observer && observer->enter ? observer->enter(observer) : 0;

	if (pmscr)
		frame->flags |= BIT(PMUK_F_SAMPLE) | (u64)pmscr << 32;
	shot->stretch(frame);
	if (observer && observer->leave)
		observer->leave(observer);
}

/* Returns how long exceptions were masked. */
static u64 call_masked(struct pmuk_meter *meter, const struct pmuk_shot *shot,
		       const struct pmuk_pass *pass, struct pmuk_observer *observer,
		       struct pmuk_reading *reading)
{
	struct pmuk_frame frame = shot->frame;
	unsigned long daif;
	u64 ns;

	/* Not local_irq_save(), which lets the PMU's interrupt through as a pseudo-NMI. */
	daif = local_daif_save();
	ns = ktime_get_mono_fast_ns();
	frame.pmcr = pmuk_pmu_borrow(&meter->core->type.pmu, pass, &meter->owner);
	call_stretch(shot, &frame, observer);
	pmuk_pmu_return(pass, &meter->owner, reading);
	ns = ktime_get_mono_fast_ns() - ns;
	local_daif_restore(daif);
	meter->masked_max_ns = max(meter->masked_max_ns, ns);
	meter->overruns += ns > meter->limit_ns;
	return ns;
}

static u64 call_unmasked(const struct pmuk_shot *shot, struct pmuk_observer *observer)
{
	struct pmuk_frame frame = shot->frame;
	u64 start = ktime_get_mono_fast_ns();

	frame.flags |= BIT(PMUK_F_TRIAL);
	call_stretch(shot, &frame, observer);
	return ktime_get_mono_fast_ns() - start;
}

/*
 * The trials ran back to back, but other work may have emptied the caches since the last window.
 * Where fetching the memory again could take much of the limit, that is done with interrupts on.
 */
static void warm_unmasked(const struct pmuk_meter *meter, const struct pmuk_shot *shot)
{
	struct pmuk_frame frame = shot->frame;

	if (shot->lines * COLD_ACCESS_NS < meter->limit_ns / 10)
		return;
	frame.flags = BIT(PMUK_F_TRIAL) | BIT(PMUK_F_BASELINE);
	frame.warmups = shot->rounds_to_touch;
	shot->stretch(&frame);
}

/* With @pass, runs @shot masked and counted. */
static int run(struct pmuk_meter *meter, const struct pmuk_shot *shot, const struct pmuk_pass *pass,
	       struct pmuk_observer *observer, struct pmuk_reading *reading, u64 *ns)
{
	int ret;

	if (shot->simd)
		kernel_neon_begin(&meter->simd);
	ret = pin(meter);
	if (!ret) {
		if (pass)
			warm_unmasked(meter, shot);
		*ns = pass ? call_masked(meter, shot, pass, observer, reading) :
			     call_unmasked(shot, observer);
		put_cpu();
	}
	if (shot->simd)
		kernel_neon_end(&meter->simd);
	if (ret)
		return ret;

	if (shot->rest_us)
		usleep_range(shot->rest_us, shot->rest_us + shot->rest_us / 4);
	cond_resched();
	return observer && observer->between ? observer->between(observer, meter->error) : 0;
}

int pmuk_window_trial(struct pmuk_meter *meter, const struct pmuk_shot *shot,
		      struct pmuk_observer *observer, u64 *ns)
{
	return run(meter, shot, NULL, observer, NULL, ns);
}

int pmuk_window_count(struct pmuk_meter *meter, const struct pmuk_shot *shot,
		      const struct pmuk_pass *pass, struct pmuk_observer *observer,
		      struct pmuk_reading *reading)
{
	u64 ns;
	int ret = run(meter, shot, pass, observer, reading, &ns);

	if (ret)
		return ret;
	if (ns > meter->limit_ns && meter->overruns > MAX_OVERRUNS)
		return pmuk_fail(
			meter->error, -E2BIG,
			"max_window_us=%llu: %u windows outlasted it, the longest by %llu us, though their trial did not; ask for less work",
			meter->limit_ns / NSEC_PER_USEC, meter->overruns,
			DIV_ROUND_UP(meter->masked_max_ns - meter->limit_ns, NSEC_PER_USEC));
	return 0;
}

int pmuk_window_time(struct pmuk_meter *meter, const struct pmuk_shot *shot,
		     const struct pmuk_pass *pass, u64 *ns)
{
	struct pmuk_reading reading;

	return run(meter, shot, pass, NULL, &reading, ns);
}
