// SPDX-License-Identifier: GPL-2.0
/*
 * spe_event CPU [COMMAND...]
 *
 * Samples the kernel through perf's SPE driver while COMMAND runs, and prints how many bytes came.
 * A CPU of -1 follows this task instead. Under emulation, perf itself is slow to start.
 */
#include <err.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define AUX_BYTES (1 << 20)
/* The driver lets its buffer fill, and takes an interrupt, after each so many bytes. */
#define WATERMARK 16384

static unsigned int pmu_type(void)
{
	const char *path = "/sys/bus/event_source/devices/arm_spe_0/type";
	FILE *file = fopen(path, "r");
	char text[16];

	if (!file || !fgets(text, sizeof(text), file))
		err(1, "%s", path);
	fclose(file);
	return strtoul(text, NULL, 10);
}

static void *map(int fd, size_t size, off_t offset)
{
	void *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, offset);

	if (start == MAP_FAILED)
		err(1, "mmap");
	return start;
}

static int run(char **command)
{
	int status = 0;
	pid_t pid;

	if (!command[0])
		return 0;
	errno = posix_spawnp(&pid, command[0], NULL, NULL, command, environ);
	if (errno || waitpid(pid, &status, 0) != pid)
		err(1, "%s", command[0]);
	return status;
}

int main(int argc, char **argv)
{
	struct perf_event_attr attr = {
		.type = pmu_type(),
		.size = sizeof(attr),
		.sample_period = 4096,
		.aux_watermark = WATERMARK,
		.exclude_user = 1,
		.disabled = 1,
	};
	long page = sysconf(_SC_PAGESIZE), cpu;
	struct perf_event_mmap_page *control;
	int fd, status;

	if (argc < 2)
		errx(2, "usage: spe_event CPU [COMMAND...]");
	cpu = strtol(argv[1], NULL, 10);
	fd = (int)syscall(SYS_perf_event_open, &attr, cpu < 0 ? 0 : -1, cpu, -1,
			  PERF_FLAG_FD_CLOEXEC);
	if (fd < 0)
		err(1, "perf_event_open");
	control = map(fd, 2 * page, 0);
	control->aux_offset = 2 * page;
	control->aux_size = AUX_BYTES;
	map(fd, AUX_BYTES, 2 * page);

	if (ioctl(fd, PERF_EVENT_IOC_ENABLE, 0))
		err(1, "enable");
	status = run(argv + 2);
	if (ioctl(fd, PERF_EVENT_IOC_DISABLE, 0))
		err(1, "disable");
	printf("%llu\n", (unsigned long long)control->aux_head);
	return !!status;
}
