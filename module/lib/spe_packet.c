// SPDX-License-Identifier: GPL-2.0
#include "spe_packet.h"

enum header {
	HEADER_PADDING = 0x00,
	HEADER_END = 0x01,
	HEADER_EXTENDED = 0x20, /* to 0x23 */
	HEADER_EVENTS = 0x42, /* in four sizes */
	HEADER_SOURCE = 0x43, /* in four sizes */
	HEADER_OP_OTHER = 0x48,
	HEADER_OP_MEMORY = 0x49,
	HEADER_OP_BRANCH = 0x4a,
	HEADER_CONTEXT = 0x64, /* to 0x67 */
	HEADER_TIMESTAMP = 0x71,
	HEADER_COUNTER = 0x98, /* to 0x9f */
	HEADER_ADDRESS = 0xb0, /* to 0xb7 */
};

#define HEADER_SIZE_BITS  0x30
#define HEADER_INDEX_BITS 0x07
#define TIMESTAMP_BYTES	  9

#define ADDRESS_BITS (BIT_ULL(56) - 1)
#define ADDRESS_NS   BIT_ULL(63)

/* A packet's effect on its record, beside the bits of enum spe_has. */
#define PACKET_UNKNOWN BIT(16)
#define PACKET_LAST    BIT(17)
#define PACKET_BAD     BIT(18)

enum outcome {
	RECORD_WHOLE,
	RECORD_CUT,
	RECORD_BAD,
};

static u64 virtual_address(u64 payload)
{
	return (u64)((s64)(payload << 8) >> 8);
}

static inline u64 read_payload(struct cursor *in, u8 header)
{
	switch (header & HEADER_SIZE_BITS) {
	case 0x00:
		return cursor_u8(in);
	case 0x10:
		return cursor_u16(in);
	case 0x20:
		return cursor_u32(in);
	default:
		return cursor_u64(in);
	}
}

static inline u32 set_address(struct spe_record *record, unsigned int index, u64 payload)
{
	switch (index) {
	case 0:
		record->pc = virtual_address(payload);
		record->el = payload >> 61 & 3;
		return SPE_HAS_PC;
	case 1:
		record->target = virtual_address(payload);
		return SPE_HAS_TARGET;
	case 2:
		record->va = virtual_address(payload);
		return SPE_HAS_VA;
	case 3:
		record->pa = payload & ADDRESS_BITS;
		return SPE_HAS_PA;
	default:
		return PACKET_UNKNOWN;
	}
}

static inline u32 set_counter(struct spe_record *record, unsigned int index, u16 payload)
{
	switch (index) {
	case 0:
		record->total_latency = payload;
		return SPE_HAS_TOTAL_LATENCY;
	case 1:
		record->issue_latency = payload;
		return SPE_HAS_ISSUE_LATENCY;
	case 2:
		record->translation_latency = payload;
		return SPE_HAS_TRANSLATION_LATENCY;
	default:
		return PACKET_UNKNOWN;
	}
}

static inline u32 set_context(struct spe_record *record, u32 has, unsigned int index, u32 payload)
{
	if (index > 1)
		return PACKET_UNKNOWN;
	if (!(has & SPE_HAS_CONTEXT_EL2))
		record->context = payload;
	return index ? SPE_HAS_CONTEXT_EL2 : SPE_HAS_CONTEXT_EL1;
}

static inline u32 set_op(struct spe_record *record, u8 header, u8 payload)
{
	if (header == HEADER_OP_MEMORY)
		record->op = payload & 1 ? SPE_OP_STORE : SPE_OP_LOAD;
	else
		record->op = header == HEADER_OP_BRANCH ? SPE_OP_BRANCH : SPE_OP_OTHER;
	record->op_detail = payload;
	return SPE_HAS_OP;
}

/* @offset is that of the packet's first byte in the stream. */
static inline u32 read_extended(struct cursor *in, u8 first, u64 offset, struct spe_record *record)
{
	u8 header = cursor_u8(in);
	unsigned int index = (first & 3) << 3 | (header & HEADER_INDEX_BITS);
	u64 alignment = 2 << (first & 3);
	u64 gap = alignment - (offset & (alignment - 1));

	if ((header & ~HEADER_INDEX_BITS) == HEADER_ADDRESS)
		return set_address(record, index, cursor_u64(in));
	if ((header & ~HEADER_INDEX_BITS) == HEADER_COUNTER)
		return set_counter(record, index, cursor_u16(in));
	if (header != HEADER_PADDING)
		return PACKET_BAD;
	/* The alignment packet of early versions of the architecture. */
	if (gap > 2)
		cursor_take(in, gap - 2);
	return 0;
}

/* @end is the offset in the stream of the end of @in, and @has what the record has so far. */
static inline u32 read_packet(struct cursor *in, u8 header, u64 end, u32 has,
			      struct spe_record *record)
{
	switch (header) {
	case HEADER_ADDRESS ... HEADER_ADDRESS + 7:
		return set_address(record, header & HEADER_INDEX_BITS, cursor_u64(in));
	case HEADER_COUNTER ... HEADER_COUNTER + 7:
		return set_counter(record, header & HEADER_INDEX_BITS, cursor_u16(in));
	case HEADER_OP_OTHER ... HEADER_OP_BRANCH:
		return set_op(record, header, cursor_u8(in));
	case HEADER_CONTEXT ... HEADER_CONTEXT + 3:
		return set_context(record, has, header & 3, cursor_u32(in));
	case HEADER_EXTENDED ... HEADER_EXTENDED + 3:
		return read_extended(in, header, end - in->left - 1, record);
	case HEADER_TIMESTAMP:
		record->timestamp = cursor_u64(in);
		return SPE_HAS_TIMESTAMP | PACKET_LAST;
	case HEADER_END:
		return PACKET_LAST;
	}
	switch (header & ~HEADER_SIZE_BITS) {
	case HEADER_EVENTS:
		record->events = read_payload(in, header);
		return SPE_HAS_EVENTS;
	case HEADER_SOURCE:
		record->source = read_payload(in, header);
		return SPE_HAS_SOURCE;
	default:
		return PACKET_BAD;
	}
}

/* Reads the record at the head of @decoder->in, and takes it from there only if it is whole. */
static enum outcome read_record(struct spe_decoder *decoder, struct spe_record *record)
{
	size_t size = decoder->in.left < SPE_RECORD_MAX ? decoder->in.left : SPE_RECORD_MAX;
	struct cursor in = cursor_over(decoder->in.at, size);
	u64 end = decoder->end - decoder->in.left + size;
	u32 has = 0, unknown = 0;

	*record = (struct spe_record){};
	while (!(has & PACKET_LAST)) {
		u8 header = cursor_u8(&in);
		u32 packet;

		if (header == HEADER_PADDING && in.left)
			continue;
		packet = read_packet(&in, header, end, has, record);
		if (in.overrun || header == HEADER_PADDING)
			return size < SPE_RECORD_MAX ? RECORD_CUT : RECORD_BAD;
		/* A packet that comes twice means that the end of a record was lost. */
		if (packet & (has | PACKET_BAD))
			return RECORD_BAD;
		if (packet == PACKET_UNKNOWN)
			unknown++;
		else
			has |= packet;
	}
	if (!(has & SPE_HAS_PC) || (decoder->lost && !(has & SPE_HAS_OP)))
		return RECORD_BAD;

	record->has = (u16)has;
	decoder->unknown += unknown;
	cursor_take(&decoder->in, size - in.left);
	return RECORD_WHOLE;
}

/* Whether @in starts with the packet of an aligned, canonical, non-secure PC. */
static bool starts_with_pc(struct cursor *in)
{
	u64 payload, top;

	if (cursor_u8(in) != HEADER_ADDRESS)
		return false;
	payload = cursor_u64(in);
	top = payload >> 52 & 0xff;
	return (payload & ADDRESS_NS) && !(payload & 3) && (!top || top == 0xf);
}

static void skip_byte(struct spe_decoder *decoder)
{
	u8 byte = cursor_u8(&decoder->in);

	decoder->timestamps = (decoder->timestamps | (byte == HEADER_TIMESTAMP)) << 1;
	decoder->skipping = byte != HEADER_END && !(decoder->timestamps & BIT(TIMESTAMP_BYTES));
}

/*
 * Moves on from a bad record to where the next may start: at a PC, or after what looks like the end
 * of a record. The stream has no checksum, so read_record() is all that can confirm the guess.
 * Returns false if the piece ends first.
 */
static bool skip_damage(struct spe_decoder *decoder)
{
	while (decoder->skipping && decoder->in.left) {
		struct cursor ahead = decoder->in;

		if (starts_with_pc(&ahead))
			decoder->skipping = false;
		else if (!ahead.overrun || decoder->last)
			skip_byte(decoder);
		else
			break;
	}
	return !decoder->skipping;
}

static void skip_padding(struct cursor *in)
{
	size_t count = 0;

	while (count < in->left && in->at[count] == HEADER_PADDING)
		count++;
	cursor_take(in, count);
}

void spe_decoder_feed(struct spe_decoder *decoder, const void *data, size_t size, bool last)
{
	decoder->end += size - decoder->in.left;
	decoder->in = cursor_over(data, size);
	decoder->last = last;
}

bool spe_decode(struct spe_decoder *decoder, struct spe_record *record)
{
	while (skip_damage(decoder)) {
		enum outcome outcome;

		skip_padding(&decoder->in);
		if (!decoder->in.left)
			break;
		outcome = read_record(decoder, record);
		if (outcome == RECORD_WHOLE) {
			decoder->lost = false;
			return true;
		}
		if (outcome == RECORD_CUT && !decoder->last)
			break;
		decoder->damaged += !decoder->lost;
		decoder->lost = true;
		decoder->timestamps = 0;
		skip_byte(decoder);
	}
	if (decoder->last) {
		decoder->lost = false;
		decoder->skipping = false;
	}
	return false;
}

const char *spe_op_name(enum spe_op op)
{
	static const char *const names[] = {
		[SPE_OP_NONE] = "-",	  [SPE_OP_OTHER] = "other",   [SPE_OP_LOAD] = "load",
		[SPE_OP_STORE] = "store", [SPE_OP_BRANCH] = "branch",
	};

	return names[op < ARRAY_SIZE(names) ? op : SPE_OP_NONE];
}

static const char *const event_names[] = {
	[SPE_EVENT_EXCEPTION] = "exception",
	[SPE_EVENT_RETIRED] = "retired",
	[SPE_EVENT_L1D_ACCESS] = "l1d_access",
	[SPE_EVENT_L1D_REFILL] = "l1d_refill",
	[SPE_EVENT_TLB_ACCESS] = "tlb_access",
	[SPE_EVENT_TLB_WALK] = "tlb_walk",
	[SPE_EVENT_NOT_TAKEN] = "not_taken",
	[SPE_EVENT_MISPREDICTED] = "mispredicted",
	[SPE_EVENT_LLC_ACCESS] = "llc_access",
	[SPE_EVENT_LLC_MISS] = "llc_miss",
	[SPE_EVENT_REMOTE] = "remote",
	[SPE_EVENT_MISALIGNED] = "misaligned",
	[SPE_EVENT_TRANSACTIONAL] = "transactional",
	[SPE_EVENT_PARTIAL_PREDICATE] = "partial_predicate",
	[SPE_EVENT_EMPTY_PREDICATE] = "empty_predicate",
	[SPE_EVENT_L2_ACCESS] = "l2_access",
	[SPE_EVENT_L2_MISS] = "l2_miss",
	[SPE_EVENT_MODIFIED_LINE] = "modified_line",
	[SPE_EVENT_RECENTLY_FETCHED] = "recently_fetched",
	[SPE_EVENT_SNOOPED] = "snooped",
	[SPE_EVENT_STREAMING_SVE] = "streaming_sve",
	[SPE_EVENT_SMCU] = "smcu",
};

const char *spe_event_name(unsigned int bit)
{
	return bit < ARRAY_SIZE(event_names) ? event_names[bit] : NULL;
}

int spe_event_bit(const char *name, size_t length)
{
	unsigned int bit;

	for (bit = 0; bit < ARRAY_SIZE(event_names); bit++) {
		const char *known = event_names[bit];

		if (known && strlen(known) == length && !strncasecmp(known, name, length))
			return (int)bit;
	}
	return -ENOENT;
}
