/* SPDX-License-Identifier: GPL-2.0 */
/* What a run found for each event, beside what its workload expected. */
#ifndef PMUK_COUNTS_H
#define PMUK_COUNTS_H

#include <pmuk/workload.h>

#include "lib/events.h"

enum pmuk_status {
	PMUK_STATUS_UNSUPPORTED,
	PMUK_STATUS_UNVERIFIED,
	PMUK_STATUS_OVERFLOWED,
	PMUK_STATUS_COUNTED,
};

/* In rising order of weight: a whole has the weightiest verdict of its parts. */
enum pmuk_verdict {
	PMUK_VERDICT_NONE,
	PMUK_VERDICT_MATCH,
	PMUK_VERDICT_DIFFERS
};

struct pmuk_count {
	u16 code;
	enum pmuk_status status;
	s64 median, least, most; /* less the baseline */
	u64 baseline;
	bool expected;
	u64 low, high;
};

struct pmuk_counts {
	unsigned int nr;
	struct pmuk_count of[PMUK_MAX_EVENTS];
};

/* Sums up @repeats windows of work and as many empty ones. It sorts both arrays. */
void pmuk_count_settle(struct pmuk_count *count, enum pmuk_support support, u64 *work, u64 *empty,
		       unsigned int repeats);

enum pmuk_verdict pmuk_count_verdict(const struct pmuk_count *count);

#endif
