// SPDX-License-Identifier: GPL-2.0
/*
 * Prints what a job costs the CPU that it runs on, as the median of several runs: the instructions
 * that perf counts there, in any task, and the nanoseconds that pass.
 *
 *   cost --request REQUEST   opens run, writes REQUEST, reads and parses the result, and closes it
 *   cost COMMAND...          runs COMMAND, with its output thrown away
 */
#include "lib/perf.h"
#include "lib/result.h"

#include <err.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define RUNS 5

static void run_request(const char *request)
{
	int fd = open_file("run", O_RDWR);
	struct result result;

	result_request(&result, fd, request, strlen(request));
	if (result.error)
		errx(1, "%s", result.text);
	result_free(&result);
	close(fd);
}

static void run_command(char **command)
{
	posix_spawn_file_actions_t quiet;
	int status;
	pid_t pid;

	posix_spawn_file_actions_init(&quiet);
	posix_spawn_file_actions_addopen(&quiet, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
	posix_spawn_file_actions_adddup2(&quiet, STDOUT_FILENO, STDERR_FILENO);
	if (posix_spawnp(&pid, *command, &quiet, NULL, command, environ) ||
	    waitpid(pid, &status, 0) < 0 || status)
		errx(1, "%s failed", *command);
	posix_spawn_file_actions_destroy(&quiet);
}

static unsigned long long now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

static int compare(const void *left, const void *right)
{
	const unsigned long long *a = left, *b = right;

	return (*a > *b) - (*a < *b);
}

static unsigned long long median(unsigned long long *values)
{
	qsort(values, RUNS, sizeof(*values), compare);
	return values[RUNS / 2];
}

int main(int argc, char **argv)
{
	const struct perf_event_attr attr = { .config = PERF_COUNT_HW_INSTRUCTIONS, .pinned = 1 };
	unsigned long long instructions[RUNS], ns[RUNS];
	int counter;

	if (argc < 2)
		errx(2, "usage: cost --request REQUEST | COMMAND...");
	counter = counter_open(attr, stay_on_cpu());
	for (int i = 0; i < RUNS; i++) {
		instructions[i] = counter_read(counter);
		ns[i] = now_ns();
		if (argc == 3 && !strcmp(argv[1], "--request"))
			run_request(argv[2]);
		else
			run_command(argv + 1);
		ns[i] = now_ns() - ns[i];
		instructions[i] = counter_read(counter) - instructions[i];
	}
	printf("%llu %llu\n", median(instructions), median(ns));
	return 0;
}
