// SPDX-License-Identifier: GPL-2.0
/* SPE packets. A stream gives the same records whole as in pieces of the first byte's size. */
#include "fuzz.h"
#include "lib/spe_packet.h"
#include "util/alloc.h"

static void check_same(const struct spe_record *a, const struct spe_record *b)
{
	assert(a->pc == b->pc && a->target == b->target && a->va == b->va && a->pa == b->pa);
	assert(a->events == b->events && a->timestamp == b->timestamp && a->has == b->has);
	assert(a->context == b->context && a->source == b->source && a->el == b->el);
	assert(a->total_latency == b->total_latency && a->issue_latency == b->issue_latency);
	assert(a->translation_latency == b->translation_latency);
	assert(a->op == b->op && a->op_detail == b->op_detail);
}

static void check_record(const struct spe_record *record)
{
	assert(record->has & SPE_HAS_PC);
	assert(record->op <= SPE_OP_BRANCH && record->el <= 3);
	assert(record->has & SPE_HAS_VA || !record->va);
	assert(record->has & SPE_HAS_EVENTS || !record->events);
	assert(record->has & SPE_HAS_TOTAL_LATENCY || !record->total_latency);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct spe_decoder whole = {}, pieces = {};
	struct cursor in = cursor_over(data, size);
	size_t step = cursor_u8(&in) + 1;
	struct spe_record record, wanted;

	spe_decoder_feed(&whole, in.at, in.left, true);
	while (in.left) {
		size_t fresh = step < in.left ? step : in.left, rest = pieces.in.left;
		const u8 *start = cursor_take(&in, fresh);
		/* A copy, so that ASan sees a read beyond the piece. */
		u8 *piece = memcpy(xcalloc(rest + fresh, 1), start - rest, rest + fresh);

		spe_decoder_feed(&pieces, piece, rest + fresh, !in.left);
		while (spe_decode(&pieces, &record)) {
			if (!spe_decode(&whole, &wanted))
				abort();
			check_same(&record, &wanted);
			check_record(&record);
		}
		assert(pieces.in.left <= SPE_RECORD_MAX);
		free(piece);
	}
	if (spe_decode(&whole, &wanted))
		abort();
	assert(whole.damaged == pieces.damaged && whole.unknown == pieces.unknown);
	return 0;
}
