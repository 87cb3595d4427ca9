/* SPDX-License-Identifier: GPL-2.0 */
/* Counters from Linux's perf, for all that runs on one CPU. Any failure ends the program. */
#ifndef PMUK_SELFTESTS_PERF_H
#define PMUK_SELFTESTS_PERF_H

#include <linux/perf_event.h>

/* Keeps this process on the CPU that it is on, and returns that CPU. */
int stay_on_cpu(void);

int counter_open(struct perf_event_attr attr, int cpu);
unsigned long long counter_read(int fd);

#endif
