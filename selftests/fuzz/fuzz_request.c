// SPDX-License-Identifier: GPL-2.0
/* Requests, with a key of each shape that the module has. */
#include "fuzz.h"
#include "lib/events.h"
#include "lib/request.h"

static const struct pmuk_param params[] = {
	PMUK_PARAM_ITERATIONS(1),
	PMUK_PARAM_BYTES(64),
	PMUK_CHOICE("flush", PMUK_FLUSH, "none|all|pages|broadcast", 0),
	{ .name = "l1d", .words = "all|none", .min = 16, .max = 1 << 20 },
	{ .name = "stride", .max = 1 << 16, .multiple = 8 },
	{ .name = "period", .max = ~0ULL },
};

/* A result's "params" line can be sent back as a request. */
static void check_value(const struct pmuk_param *param, u64 value)
{
	struct pmuk_error error;
	char spelt[32];
	u64 again;
	int ret;

	pmuk_param_print(param, value, &(struct pmuk_text){ spelt, sizeof(spelt), 0 });
	ret = pmuk_param_parse(param, spelt, &again, &error);
	assert(!ret && again == value);
}

static int take_events(struct pmuk_request *request, struct pmuk_error *error)
{
	struct pmuk_event_set set = {};
	int ret = pmuk_events_parse(pmuk_request_take(request, "events") ?: "dtlb", &set, error);

	assert(ret || (set.count && set.count <= PMUK_MAX_EVENTS));
	for (unsigned int i = 0; !ret && i < set.count; i++)
		for (unsigned int j = 0; j < i; j++)
			assert(set.code[i] != set.code[j]);
	return ret;
}

static int parse(const char *line, size_t size, struct pmuk_error *error)
{
	struct pmuk_request request;
	int ret = pmuk_request_split(&request, line, size, error);

	for (size_t i = 0; !ret && i < ARRAY_SIZE(params); i++) {
		u64 value;

		ret = pmuk_request_take_param(&request, &params[i], &value, error);
		if (!ret)
			check_value(&params[i], value);
	}
	return ret ?: take_events(&request, error) ?: pmuk_request_finish(&request, error);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct pmuk_error error = {};
	int ret = parse((const char *)data, size, &error);

	if (!ret)
		return 0;
	assert(ret == -EINVAL || ret == -ERANGE || ret == -E2BIG);
	/* A refusal is one whole line of plain text. */
	assert(*error.message && strlen(error.message) < sizeof(error.message) - 1);
	for (const char *c = error.message; *c; c++)
		assert(*c >= ' ' && *c <= '~');
	return 0;
}
