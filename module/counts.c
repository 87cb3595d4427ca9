// SPDX-License-Identifier: GPL-2.0
#include <linux/export.h>
#include <linux/minmax.h>
#include <linux/sort.h>

#include "counts.h"

void pmuk_expect_range(struct pmuk_counts *counts, u16 code, u64 low, u64 high)
{
	for (struct pmuk_count *count = counts->of; count < counts->of + counts->nr; count++) {
		if (count->code == code) {
			count->expected = true;
			count->low = low;
			count->high = high;
		}
	}
}
EXPORT_SYMBOL_GPL(pmuk_expect_range);

/* Speculation and prefetch only add events. A quarter more still tells a count from its double. */
void pmuk_expect(struct pmuk_counts *counts, u16 code, u64 count)
{
	pmuk_expect_range(counts, code, count, count + max(count / 4, 2ULL));
}
EXPORT_SYMBOL_GPL(pmuk_expect);

static int compare(const void *a, const void *b)
{
	const u64 *x = a, *y = b;

	return (*x > *y) - (*x < *y);
}

/* Whether readings of nothing but zero mean that the event did not happen. */
static bool zero_is_true(u16 code, enum pmuk_support support)
{
	switch (code) {
	/* Even an empty window takes instructions and cycles, and stalls at its barriers. */
	case PMUK_CPU_CYCLES:
	case PMUK_INST_RETIRED:
	case PMUK_INST_SPEC:
	case PMUK_OP_RETIRED:
	case PMUK_OP_SPEC:
	case PMUK_STALL:
	case PMUK_STALL_BACKEND:
	case PMUK_STALL_FRONTEND:
	case PMUK_STALL_SLOT:
	case PMUK_STALL_SLOT_BACKEND:
	case PMUK_STALL_SLOT_FRONTEND:
		return false;
	default:
		return support == PMUK_SUPPORTED;
	}
}

void pmuk_count_settle(struct pmuk_count *count, enum pmuk_support support, u64 *work, u64 *empty,
		       unsigned int repeats)
{
	unsigned int middle = (repeats - 1) / 2, last = repeats - 1;

	sort(work, repeats, sizeof(*work), compare, NULL);
	sort(empty, repeats, sizeof(*empty), compare, NULL);
	if (!work[last] && !empty[last] && !zero_is_true(count->code, support)) {
		count->status = PMUK_STATUS_UNVERIFIED;
		return;
	}
	count->status = PMUK_STATUS_COUNTED;
	count->baseline = empty[middle];
	count->median = work[middle] - count->baseline;
	count->least = work[0] - count->baseline;
	count->most = work[last] - count->baseline;
}

enum pmuk_verdict pmuk_count_verdict(const struct pmuk_count *count)
{
	if (count->status != PMUK_STATUS_COUNTED || !count->expected)
		return PMUK_VERDICT_NONE;
	if (count->median < 0 || count->median < count->low || count->median > count->high)
		return PMUK_VERDICT_DIFFERS;
	return PMUK_VERDICT_MATCH;
}
