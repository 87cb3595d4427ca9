// SPDX-License-Identifier: GPL-2.0
/* Formulas, and the built-in metrics: on worked figures, and against Arm's own files. */
#include <math.h>
#include <unistd.h>

#include "ktap.h"
#include "metrics/spec.h"
#include "util/alloc.h"

#define ARM_FILES "../shared/arm-telemetry"

static struct outcome two_events(const char *event, const void *context)
{
	if (!strcmp(event, "A") || !strcmp(event, "B_2"))
		return (struct outcome){ .value = *event == 'A' ? 12 : 3 };
	return no_outcome("%s is unknown", event);
}

static bool close_to(struct outcome got, double wanted)
{
	if (fabs(got.value - wanted) <= 1e-9 * fmax(fabs(wanted), 1))
		return true;
	ktap_note("got %g (%s), wanted %g", got.value, got.reason, wanted);
	return false;
}

static bool lacking(struct outcome got, const char *reason)
{
	if (isnan(got.value) && strstr(got.reason, reason))
		return true;
	ktap_note("got %g (%s), wanted '%s'", got.value, got.reason, reason);
	return false;
}

static void test_formulas(void)
{
	static const struct {
		const char *formula;
		double value;
	} good[] = {
		{ "A - B_2 - 1", 8 }, { "A / B_2 / 2", 2 },	{ "1 + A * B_2", 37 },
		{ "(1+A)*B_2", 39 },  { " -A - -1.5 ", -10.5 }, { "1e3 / (A - 2)", 100 },
	};
	static const char *const bad[][2] = {
		{ "A / (B_2 - 3)", "the divisor (B_2 - 3) is zero" },
		{ "C / 0", "C is unknown" },
		{ "0 * C", "C is unknown" },
		{ "", "cut short" },
		{ "(A + 1", "cut short" },
		{ "A B_2", "cannot be read at 'B_2'" },
		{ "max(A, 1)", "cannot be read at '(A, 1)'" },
		{ "1e300 * 1e300", "overflows" },
	};
	char deep[4096] = {};
	bool holds = true;

	for (size_t i = 0; i < ARRAY_SIZE(good); i++)
		holds &= close_to(formula_evaluate(good[i].formula, two_events, NULL),
				  good[i].value);
	ktap_check(holds, "formulas follow the rules of arithmetic");
	holds = true;
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		holds &= lacking(formula_evaluate(bad[i][0], two_events, NULL), bad[i][1]);
	ktap_check(holds, "a formula with no value gives the reason");
	memset(deep, '(', sizeof(deep) - 1);
	ktap_check(lacking(formula_evaluate(deep, two_events, NULL), "cannot be read"),
		   "nesting is bounded");
}

static struct outcome builtin(u64 midr, const char *name, const char *events)
{
	struct listing *result = listing_parse(xstrdup(events));
	struct spec *spec = spec_builtin(midr);
	struct outcome outcome = metric_evaluate(spec, spec_metric_named(spec, name), result);

	spec_free(spec);
	listing_free(result);
	return outcome;
}

#define COUNTED(name, count) "event name=" #name " status=counted count=" #count "\n"

/*
 * In 1,000 cycles: 1,500 stalled front-end slots, 2,000 back-end ones, 10 mispredictions, and
 * 4 in 5 operations retired. Of 5 slots a cycle that is 30%, 40% and 30% issued; of 8, 18.75%,
 * 25% and 56.25%. An early N2 has 1,000 fewer in the front end: 10%, 40% and 50%.
 */
static void test_topdown(void)
{
	static const char events[] = COUNTED(CPU_CYCLES, 1000) COUNTED(STALL_SLOT_FRONTEND, 1500)
		COUNTED(STALL_SLOT_BACKEND, 2000) COUNTED(STALL_SLOT, 3500) COUNTED(BR_MIS_PRED, 10)
			COUNTED(OP_RETIRED, 1200) COUNTED(OP_SPEC, 1500);
	static const char *const names[] = { "frontend_bound", "backend_bound", "retiring",
					     "bad_speculation" };
	static const struct {
		const char *name;
		u64 midr;
		double percent[4];
	} cores[] = {
		{ "N2 r0p0", 0x410fd490, { 9, 37, 40, 14 } },
		{ "N2 r0p2", 0x410fd492, { 9, 37, 40, 14 } },
		{ "Cobalt 100", 0x6d0fd490, { 9, 37, 40, 14 } },
		{ "N2 r0p3", 0x410fd493, { 29, 37, 24, 10 } },
		{ "V1", 0x411fd401, { 14.75, 25, 45, 15.25 } },
		{ "V2", 0x410fd4f1, { 17.75, 22, 45, 15.25 } },
	};

	for (size_t c = 0; c < ARRAY_SIZE(cores); c++) {
		bool holds = true;

		for (size_t i = 0; i < ARRAY_SIZE(names); i++)
			holds &= close_to(builtin(cores[c].midr, names[i], events),
					  cores[c].percent[i]);
		ktap_check(holds, "%s has its own Topdown formulas", cores[c].name);
	}
	ktap_check(lacking(builtin(0x414fd0c1, "retiring", events), "no formula") &&
			   lacking(builtin(0x480fd400, "retiring", events), "no formula"),
		   "an N1, and another maker's core with a V1's part number, get none");
}

static void test_inputs(void)
{
	static const char *const cases[][2] = {
		{ "event name=DTLB_WALK status=unsupported\n" COUNTED(L1D_TLB, 9),
		  "DTLB_WALK is unsupported" },
		{ COUNTED(DTLB_WALK, 1) "event name=L1D_TLB status=overflowed\n",
		  "L1D_TLB is overflowed" },
		{ COUNTED(DTLB_WALK, 1), "L1D_TLB was not asked for" },
		{ COUNTED(DTLB_WALK, -2) COUNTED(L1D_TLB, 9), "DTLB_WALK is below its baseline" },
		{ COUNTED(DTLB_WALK, 0) COUNTED(L1D_TLB, 0), "the divisor L1D_TLB is zero" },
	};
	bool holds = true;

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		holds &= lacking(builtin(0, "dtlb_walk_ratio", cases[i][0]), cases[i][1]);
	ktap_check(holds, "an input that was not counted is never taken for 0");
}

static struct listing *random_counts(const struct spec *spec, u64 seed)
{
	char *text;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	for (size_t i = 0; i < spec->event_count; i++)
		fprintf(out, "event name=%s code=%#x status=counted count=%llu\n",
			spec->events[i].name, spec->events[i].code,
			1 + ktap_random(&seed) % 100000);
	fclose(out);
	return listing_parse(text);
}

static void test_arms_file(const char *name)
{
	char *path = xasprintf(ARM_FILES "/neoverse-%s.json", name);
	struct spec *file = spec_load(path), *ours = spec_builtin(file ? file->midr : 0);
	struct listing *result = file ? random_counts(file, strlen(path)) : NULL;
	size_t compared = 0;
	bool holds = file;

	for (size_t i = 0; file && i < file->metric_count; i++) {
		const struct metric *own = spec_metric_named(ours, file->metrics[i].name);
		struct outcome arms = metric_evaluate(file, &file->metrics[i], result);

		holds &= !isnan(arms.value);
		if (own) {
			holds &= close_to(metric_evaluate(ours, own, result), arms.value) &&
				 !strcmp(own->units, file->metrics[i].units);
			compared++;
		}
	}
	ktap_check(holds && compared >= 30,
		   "each formula of Arm's %s file works, and %zu built-in ones agree", name,
		   compared);
	listing_free(result);
	spec_free(ours);
	spec_free(file);
	free(path);
}

int main(void)
{
	static const char *const files[] = { "n1", "n2", "n2-r0p3", "v1", "v2" };

	test_formulas();
	test_topdown();
	test_inputs();
	if (access(ARM_FILES, R_OK))
		ktap_skip("the built-in formulas agree with Arm's",
			  "needs Arm's telemetry specifications");
	else
		for (size_t i = 0; i < ARRAY_SIZE(files); i++)
			test_arms_file(files[i]);
	return ktap_finish();
}
