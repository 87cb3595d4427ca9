// SPDX-License-Identifier: GPL-2.0
/*
 * Does a job again and again, with its first allocation failing, then its second, and so on until
 * none is left. It prints how many failed, and how many of those failed the job.
 *
 *   fail_allocations FILE [REQUEST]      opens one of pmuk's files, writes REQUEST, and reads
 *   fail_allocations --load MODULE.ko    loads pmuk and unloads it
 *
 * pmuk's workers allocate too, so a request is done a second time for those of this CPU.
 */
#include "lib/perf.h"
#include "lib/result.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define MAX_TASKS 64

/* The fail-nth files of some tasks. */
struct tasks {
	int fds[MAX_TASKS];
	size_t nr;
};

struct job {
	int (*run)(const struct job *job); /* Returns an errno, or 0. */
	char path[256];
	const char *request;
	int module;
};

static char output[1 << 20];
static long injected, refused;

static void add_task(struct tasks *tasks, const char *path)
{
	int fd = open(path, O_RDWR);

	if (fd < 0 || tasks->nr == MAX_TASKS)
		err(1, "%s", path);
	tasks->fds[tasks->nr++] = fd;
}

static void add_workers(struct tasks *tasks, int cpu)
{
	char prefix[32], name[32], path[64];
	glob_t found;

	snprintf(prefix, sizeof(prefix), "kworker/%d:", cpu);
	if (glob("/proc/[0-9]*/comm", 0, NULL, &found))
		errx(1, "no tasks in /proc");
	for (size_t i = 0; i < found.gl_pathc; i++) {
		FILE *comm = fopen(found.gl_pathv[i], "r");

		if (!comm)
			continue;
		snprintf(path, sizeof(path), "/proc/%ld/fail-nth",
			 strtol(found.gl_pathv[i] + strlen("/proc/"), NULL, 10));
		if (fgets(name, sizeof(name), comm) && !strncmp(name, prefix, strlen(prefix)))
			add_task(tasks, path);
		fclose(comm);
	}
	globfree(&found);
}

/* Makes each task's @nth allocation from now fail, or none. Says whether the last such one did. */
static bool fail_nth(const struct tasks *tasks, long nth)
{
	bool failed = false;

	for (size_t i = 0; i < tasks->nr; i++) {
		char text[32];

		failed |= pread(tasks->fds[i], text, sizeof(text), 0) > 0 && text[0] == '0';
		if (pwrite(tasks->fds[i], text, sprintf(text, "%ld", nth), 0) < 0 && errno != ESRCH)
			err(1, "fail-nth");
	}
	return failed;
}

static int use_file(const struct job *job)
{
	int fd = open(job->path, job->request ? O_RDWR : O_RDONLY), error = 0;
	size_t size = 0;
	ssize_t got;

	if (fd < 0)
		return errno;
	if (job->request && write(fd, job->request, strlen(job->request)) < 0)
		error = errno;
	while ((got = read(fd, output + size, sizeof(output) - 1 - size)) > 0)
		size += got;
	output[size] = 0;
	if (got < 0)
		error = errno;
	else if (!size ||
		 (job->request && !!error != !!strstr(output, "status=error errno=ENOMEM")))
		errx(1, "errno %d with the answer: %.500s", error, output);
	close(fd);
	return error;
}

static int load(const struct job *job)
{
	return syscall(SYS_finit_module, job->module, "", 0) ? errno : 0;
}

static void fail_each(const struct job *job, const struct tasks *tasks)
{
	bool failed = true;

	for (long nth = 1; failed; nth++) {
		int error;

		fail_nth(tasks, nth);
		error = job->run(job);
		failed = fail_nth(tasks, 0);
		/* The loader has errnos of its own for a lack of memory. */
		if (error && (!failed || (error != ENOMEM && job->run != load))) {
			errno = error;
			err(1, "with allocation %ld failing", nth);
		}
		if (job->run == load && !error && syscall(SYS_delete_module, "pmuk", 0))
			err(1, "cannot unload pmuk");
		injected += failed;
		refused += !!error;
	}
}

int main(int argc, char **argv)
{
	struct tasks self = {}, workers = {};
	struct job job = { .run = use_file };
	int cpu = stay_on_cpu();

	if (argc < 2 || argc > 3)
		errx(2, "usage: fail_allocations FILE [REQUEST] | --load MODULE.ko");
	if (argc == 3 && !strcmp(argv[1], "--load")) {
		job.run = load;
		job.module = open(argv[2], O_RDONLY);
		if (job.module < 0)
			err(1, "%s", argv[2]);
	} else {
		snprintf(job.path, sizeof(job.path), "%s/%s", PMUK_DIR, argv[1]);
		job.request = argv[2];
	}
	/* A page fault of this program's own must not be what fails. */
	if (mlockall(MCL_CURRENT | MCL_FUTURE))
		err(1, "mlockall");
	add_task(&self, "/proc/thread-self/fail-nth");
	fail_each(&job, &self);
	if (job.request) {
		add_workers(&workers, cpu);
		fail_each(&job, &workers);
	}
	printf("%ld %ld\n", injected, refused);
	return 0;
}
