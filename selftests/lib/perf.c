// SPDX-License-Identifier: GPL-2.0
#include "perf.h"

#include <err.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

int stay_on_cpu(void)
{
	int cpu = sched_getcpu();
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	if (sched_setaffinity(0, sizeof(set), &set))
		err(1, "sched_setaffinity");
	return cpu;
}

int counter_open(struct perf_event_attr attr, int cpu)
{
	long fd;

	attr.size = sizeof(attr);
	fd = syscall(SYS_perf_event_open, &attr, -1, cpu, -1, PERF_FLAG_FD_CLOEXEC);
	if (fd < 0)
		err(1, "perf_event_open");
	return (int)fd;
}

unsigned long long counter_read(int fd)
{
	unsigned long long count;

	if (read(fd, &count, sizeof(count)) != sizeof(count))
		errx(1, "perf could not give a counter its turn");
	return count;
}
