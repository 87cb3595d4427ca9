// SPDX-License-Identifier: GPL-2.0
/*
 * Uses the PMU through perf while pmuk borrows it.
 *
 *   bystander spin REQUEST             runs SPUN user instructions, with requests in between
 *   bystander count COUNTERS REQUEST   the same, and prints what the cycle counter and that many
 *                                      instruction counters saw of user code
 *   bystander sample COUNTERS REQUEST  samples all code during one request, and prints for each
 *                                      counter the samples that its count was due and did not get
 */
#include "lib/perf.h"
#include "lib/result.h"

#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#define SPUN	     1000000
#define ROUNDS	     5
#define MAX_COUNTERS 32
#define PERIOD	     20011
#define RING_PAGES   16

static void send(int fd, const char *request)
{
	if (write(fd, request, strlen(request)) < 0)
		err(1, "%s", request);
}

static void spin_and_send(const char *request)
{
	int fd = open_file("run", O_WRONLY);

	for (int round = 0; round < ROUNDS; round++) {
#ifdef __aarch64__
		unsigned long loops = SPUN / ROUNDS / 2;

		asm volatile("1: subs %0, %0, #1; b.ne 1b" : "+r"(loops) : : "cc");
#endif
		send(fd, request);
	}
	close(fd);
}

static void count(int counters, const char *request)
{
	int cpu = stay_on_cpu(), fds[MAX_COUNTERS + 1];
	unsigned long long counts[MAX_COUNTERS + 1];

	/* The counters see the whole CPU, so the processes that print the last result must finish. */
	usleep(100000);
	for (int i = 0; i <= counters; i++) {
		struct perf_event_attr attr = {
			.config = i ? PERF_COUNT_HW_INSTRUCTIONS : PERF_COUNT_HW_CPU_CYCLES,
			.exclude_kernel = 1,
			.exclude_hv = 1,
			.pinned = 1,
		};

		fds[i] = counter_open(attr, cpu);
	}
	spin_and_send(request);
	for (int i = 0; i <= counters; i++)
		counts[i] = counter_read(fds[i]);
	for (int i = 0; i <= counters; i++)
		printf("%llu\n", counts[i]);
}

/* An overflow that falls just as pmuk takes the PMU must still reach perf, or sampling stops. */
static void sample(int counters, const char *request)
{
	int cpu = stay_on_cpu(), run = open_file("run", O_WRONLY), fds[MAX_COUNTERS];
	const struct perf_event_mmap_page *rings[MAX_COUNTERS];

	for (int i = 0; i < counters; i++) {
		struct perf_event_attr attr = {
			.config = PERF_COUNT_HW_INSTRUCTIONS,
			.sample_period = PERIOD + 1000ULL * i,
			.pinned = 1,
		};

		fds[i] = counter_open(attr, cpu);
		/* A read-only ring is overwritten, and its head counts every record. */
		rings[i] = mmap(NULL, (RING_PAGES + 1UL) * getpagesize(), PROT_READ, MAP_SHARED,
				fds[i], 0);
		if (rings[i] == MAP_FAILED)
			err(1, "mmap");
	}
	send(run, request);
	for (int i = 0; i < counters; i++)
		ioctl(fds[i], PERF_EVENT_IOC_DISABLE, 0);
	for (int i = 0; i < counters; i++) {
		long long due = (long long)counter_read(fds[i]) / (PERIOD + 1000LL * i);
		long long taken =
			(long long)(rings[i]->data_head / sizeof(struct perf_event_header));

		printf("%lld %lld\n", due, due - taken);
	}
}

int main(int argc, char **argv)
{
	long counters = argc == 4 ? strtol(argv[2], NULL, 10) : -1;
	bool valid = counters >= 0 && counters <= MAX_COUNTERS;

	if (argc == 3 && !strcmp(argv[1], "spin"))
		spin_and_send(argv[2]);
	else if (valid && !strcmp(argv[1], "count"))
		count((int)counters, argv[3]);
	else if (valid && !strcmp(argv[1], "sample"))
		sample((int)counters, argv[3]);
	else
		errx(2, "usage: bystander spin REQUEST | count|sample COUNTERS REQUEST");
	return 0;
}
