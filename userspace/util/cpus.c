// SPDX-License-Identifier: GPL-2.0
#include "util/cpus.h"

#include <sched.h>

#include "util/alloc.h"
#include "util/diag.h"
#include "util/text.h"

static bool add_range(struct cpus *cpus, char *range)
{
	const char *low = strsep(&range, "-");
	u64 first, last;

	if (!text_to_u64(low, &first) || !text_to_u64(range ?: low, &last) || first > last ||
	    last >= MAX_CPUS)
		return false;
	while (first <= last)
		cpus->has[first++] = true;
	return true;
}

bool cpus_add_list(struct cpus *cpus, const char *text)
{
	char *copy = xstrdup(text), *rest = copy;
	bool valid = true;

	while (rest && valid)
		valid = add_range(cpus, strsep(&rest, ","));
	free(copy);
	return valid;
}

const struct line *cpus_line(const struct listing *caps, const char *kind, const char *name,
			     unsigned int cpu)
{
	for_each_line(line, caps, kind) {
		struct cpus cpus = {};

		cpus_add_list(&cpus, line_text(line, "cpus"));
		if (cpu < MAX_CPUS && cpus.has[cpu] && (!name || line_is(line, "name", name)))
			return line;
	}
	return NULL;
}

bool cpus_select(struct cpus *cpus, const char *text, const struct listing *caps)
{
	struct cpus online = {};

	*cpus = (struct cpus){};
	for_each_line(core, caps, "core")
		cpus_add_list(&online, line_text(core, "cpus"));
	if (!text) {
		cpus->has[(unsigned int)sched_getcpu() % MAX_CPUS] = true;
	} else if (!strcasecmp(text, "all")) {
		*cpus = online;
	} else if (!cpus_add_list(cpus, text)) {
		diag_error("cpu=%s: must be a CPU below %d, a list such as 0-3,8, or all", text,
			   MAX_CPUS);
		return false;
	}
	for (unsigned int cpu = 0; cpu < MAX_CPUS; cpu++) {
		if (cpus->has[cpu] && !online.has[cpu]) {
			diag_error("CPU %u does not exist or is offline", cpu);
			return false;
		}
	}
	return true;
}
