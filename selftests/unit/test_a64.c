// SPDX-License-Identifier: GPL-2.0
/*
 * Checks the A64 decoder against objdump, whose text is parsed here with no help from the decoder:
 * on random encodings or, given a file of raw code, on each distinct word of that.
 */
#include <stdlib.h>
#include <unistd.h>

#include "ktap.h"
#include "lib/a64.h"
#include "util/alloc.h"

#define OBJDUMP	     "aarch64-linux-gnu-objdump"
#define RANDOM_WORDS 400000

struct text {
	u64 pc;
	char *name; /* the mnemonic */
	char *data; /* the operands before the address */
	char *address; /* from the bracket on; NULL for a literal */
};

static bool starts(const char *text, const char *prefixes)
{
	while (*prefixes) {
		size_t length = strcspn(prefixes, " ");

		if (!strncmp(text, prefixes, length))
			return true;
		prefixes += length + !!prefixes[length];
	}
	return false;
}

static u8 number_of(const char *reg)
{
	return isdigit(reg[1]) ? strtoul(reg + 1, NULL, 10) : 31;
}

static u8 bytes_of(char letter)
{
	static const char letters[] = "bhsdq";
	const char *at = strchr(letters, letter);

	if (letter == 'w' || letter == 'x')
		return letter == 'w' ? 4 : 8;
	return at ? 1 << (at - letters) : 0;
}

static const char *operand(const char *operands, int index)
{
	while (index--)
		operands = strchr(operands, ',') + 2;
	return operands;
}

static bool is_atomic(const char *name)
{
	return starts(name, "cas swp rcw ldadd ldclr ldeor ldset ldsm ldum stadd stclr steor") ||
	       starts(name, "stset stsm stum");
}

static enum a64_op expected_op(const struct text *text)
{
	if (starts(text->name, "prf rprf"))
		return A64_PREFETCH;
	if (is_atomic(text->name) || starts(text->name, "cpy"))
		return A64_LOAD_STORE;
	if (starts(text->name, "ld"))
		return A64_LOAD;
	if (starts(text->name, "st gcsst") || (starts(text->name, "set") && text->address))
		return A64_STORE;
	if (!strcmp(text->name, "dc") && starts(text->data, "zva gva gzva") &&
	    !strstr(text->data, "xzr"))
		return A64_STORE;
	return 0;
}

static void parse_index(const char *inside, struct a64_access *want)
{
	const char *shift = strchr(inside, '#');

	want->mode = A64_REGISTER;
	want->index = number_of(inside);
	want->shift = shift ? strtoul(shift + 1, NULL, 0) : 0;
	if (strstr(inside, "uxtw"))
		want->extend = A64_UXTW;
	else if (strstr(inside, "sxt"))
		want->extend = strstr(inside, "sxtw") ? A64_SXTW : A64_SXTX;
}

static void parse_address(const struct text *text, struct a64_access *want)
{
	const char *after = strchr(text->address, ']') + 1;
	const char *inside = strchr(text->address, ',');

	inside = inside && inside < after ? inside + 2 : "";
	want->base = number_of(text->address + 1);
	if (text->address[1] == 'z') {
		want->mode = A64_VECTOR_BASE;
	} else if (*inside == 'z') {
		want->mode = A64_VECTOR_INDEX;
	} else if (*inside == 'w' || *inside == 'x') {
		parse_index(inside, want);
	} else if (starts(text->name, "cpy set")) {
		want->mode = A64_OFFSET;
	} else if (*after == ',' && after[2] == '#') {
		want->mode = A64_POST_INDEX;
		want->offset = (s32)strtol(after + 3, NULL, 0);
	} else if (*after == ',') {
		want->mode = A64_POST_REGISTER;
		want->index = number_of(after + 2);
	} else {
		want->offset = *inside ? (s32)strtol(inside + 1, NULL, 0) : 0;
		if (strstr(inside, "mul vl"))
			want->mode = A64_VECTOR_LENGTH;
		else if (*after == '!')
			want->mode = A64_PRE_INDEX;
	}
}

static void parse_simd_list(const struct text *text, struct a64_access *want)
{
	const char *shape = strchr(text->data, '.') + 1, *dash = strchr(text->data, '-');
	char *letter;
	unsigned long lanes = strtoul(shape, &letter, 10);

	want->reg[0] = number_of(text->data + 1);
	want->reg[1] = (want->reg[0] + 1) & 31;
	if (dash)
		want->count = ((number_of(dash + 1) - want->reg[0]) & 31) + 1;
	for (const char *c = text->data; !dash && *c != '}'; c++)
		want->count += *c == ',';
	want->size = bytes_of(*letter) * (lanes && text->name[3] != 'r' ? lanes : 1);
}

static void parse_registers(const struct text *text, struct a64_access *want)
{
	const char *name = text->name, *data = text->data;
	bool status = starts(name, "stx stlx st64bv"), cas = strstr(name, "cas");
	int operands = 0, first = status;
	char last = name[strlen(name) - 1];

	for (const char *c = data; *c; c++)
		operands += *c == ',';
	if (is_atomic(name) && !cas && !starts(name, "swpp ldclrp ldsetp") &&
	    !(starts(name, "rcw") && strstr(name, "pp")) &&
	    !starts(name, "rcwclrp rcwsetp rcwsclrp rcwssetp"))
		first = 1;
	if (status)
		want->writes = 1U << number_of(data);
	want->reg[0] = first < operands ? number_of(operand(data, first)) : A64_ZR;
	want->size = bytes_of(*operand(data, first < operands ? first : 0));
	if (cas ? operands == 4 : operands - first == 2) {
		want->count = 2;
		want->reg[1] = number_of(operand(data, first + 1));
	}
	if (strstr(name, "64b")) {
		want->count = 8;
		want->reg[1] = want->reg[0] + 1;
	} else if ((last == 'b' || last == 'h') && strcmp(name, "ldrab") != 0) {
		want->size = bytes_of(last);
	} else if (strstr(name, "sw") && last == 'w') {
		want->size = 4;
	}
	if (!strchr("wx", *data) && !starts(data, "sp"))
		want->flags |= A64_SIMD;
}

static void expect_writes(struct a64_access *want)
{
	for (int i = 0; i < want->count && (want->op & A64_LOAD) && !(want->flags & A64_SIMD); i++)
		want->writes |= 1U << (i < 2 ? want->reg[i] : want->reg[0] + i);
	want->writes &= ~(1U << A64_ZR);
	if (want->mode == A64_PRE_INDEX || want->mode == A64_POST_INDEX ||
	    want->mode == A64_POST_REGISTER)
		want->writes |= 1U << want->base;
}

static bool same_address(const struct a64_access *got, struct a64_access *want)
{
	/* objdump leaves out an offset or an index of zero. */
	if (want->mode == A64_OFFSET && !want->offset && (got->flags & A64_SCALABLE))
		return got->base == want->base &&
		       (got->mode == A64_REGISTER ? got->index == A64_ZR : !got->offset);
	if (got->mode != want->mode)
		return false;
	if (want->mode == A64_VECTOR_BASE)
		return true;
	return (want->mode == A64_LITERAL || got->base == want->base) &&
	       got->offset == want->offset && got->index == want->index &&
	       got->extend == want->extend && got->shift == want->shift;
}

static bool same_data(const struct text *text, const struct a64_access *got,
		      struct a64_access *want)
{
	const char *name = text->name;

	if (starts(name, "dc cpy set"))
		return got->flags & A64_BLOCK;
	if (starts(text->data, "{z z p") && !starts(name, "prfm prfum rprfm"))
		return (got->flags & A64_SCALABLE) && !got->writes;
	if (want->op == A64_PREFETCH)
		return !got->writes;
	if (*text->data == '{') {
		want->flags = A64_SIMD;
		parse_simd_list(text, want);
	} else {
		parse_registers(text, want);
	}
	if (starts(name, "ldg stg stz st2g") && strcmp(name, "stgp") != 0)
		want->size = strchr(name, 'm') ? 0 : strchr(name, '2') ? 32 : 16;
	expect_writes(want);
	return got->size == want->size && got->count == want->count &&
	       got->reg[0] == want->reg[0] && (want->count < 2 || got->reg[1] == want->reg[1]) &&
	       got->writes == want->writes && (got->flags & A64_SIMD) == want->flags &&
	       !!(got->flags & A64_EXCLUSIVE) == starts(name, "ldx ldax stx stlx");
}

static bool agrees(u32 insn, const struct text *text, bool *is_access)
{
	struct a64_access want = { .op = expected_op(text), .extend = A64_LSL, .count = 1 }, got;

	*is_access = pmuk_a64_decode(insn, &got);
	if (!*is_access || !want.op)
		return *is_access == !!want.op;
	if (text->address) {
		parse_address(text, &want);
	} else if (!strcmp(text->name, "dc")) {
		want.base = number_of(operand(text->data, 1));
	} else {
		want.mode = A64_LITERAL;
		want.offset = (s32)(strtoull(operand(text->data, 1), NULL, 16) - text->pc);
	}
	return got.op == want.op && same_address(&got, &want) && same_data(text, &got, &want);
}

/* What older versions of objdump print for RPRFM, and any for a register that is out of range. */
static bool is_misread(const struct text *text)
{
	if (strstr(text->name, "64b"))
		return number_of(operand(text->data, !!strchr(text->name, 'v'))) >= 24;
	return !strcmp(text->name, "prfm") && *text->data == '#' &&
	       strtoul(text->data + 1, NULL, 0) >= 24;
}

/* Splits "   4:\tf9400020 \tldr\tx0, [x1]". False for all else, and for unallocated words. */
static bool split(char *line, u32 *insn, struct text *text)
{
	char *rest;

	text->pc = strtoull(line, &rest, 16);
	if (!starts(rest, ":\t"))
		return false;
	*insn = strtoul(rest + 2, &rest, 16);
	rest += 2;
	text->name = strsep(&rest, "\t\n");
	text->data = strsep(&rest, "\t\n");
	text->address = NULL;
	for (char *c = text->data; c && *c && !text->address; c++) {
		if (*c != '[' || (c != text->data && c[-1] != ' '))
			continue;
		text->address = c;
		if (c != text->data)
			c[-1] = '\0';
	}
	return text->data && *text->name != '.' && !is_misread(text);
}

static void compare(const char *what, const u32 *words, size_t count)
{
	char path[] = "/tmp/pmuk-a64-XXXXXX", line[256], copy[256];
	size_t known = 0, accesses = 0, wrong = 0;
	int fd = mkstemp(path);
	char *command = xasprintf(OBJDUMP " -Dz -b binary -m aarch64 %s", path);
	FILE *listing;

	if (fd < 0 || write(fd, words, count * sizeof(*words)) < 0 || close(fd))
		abort();
	listing = popen(command, "r"); /* NOLINT(cert-env33-c) */
	while (listing && fgets(line, sizeof(line), listing)) {
		struct text text;
		bool is_access;
		u32 insn;

		memcpy(copy, line, sizeof(copy));
		if (!split(line, &insn, &text))
			continue;
		known++;
		if (!agrees(insn, &text, &is_access) && wrong++ < 20)
			ktap_note("%.*s", (int)strcspn(copy, "\n"), copy);
		accesses += is_access;
	}
	ktap_note("%zu words, %zu instructions, %zu accesses, %zu differ", count, known, accesses,
		  wrong);
	ktap_check(listing && !pclose(listing) && accesses > count / 10 && !wrong,
		   "the decoder agrees with objdump on %s", what);
	unlink(path);
	free(command);
}

static void compare_random(void)
{
	u32 *words = xcalloc(RANDOM_WORDS, sizeof(*words));
	u64 state = 1;

	for (size_t i = 0; i < RANDOM_WORDS; i++) {
		u64 random = ktap_random(&state);

		/* Many encodings need all ones or all zeros in a field. */
		words[i] = random;
		if (random & BIT_ULL(32))
			words[i] = (words[i] & ~0x02000000U) | 0x08000000;
		if (!(random & (3ULL << 33)))
			words[i] |= 0x001f0000;
		if (!(random & (7ULL << 35)))
			words[i] |= 0x00007c00;
		if (!(random & (7ULL << 38)))
			words[i] &= ~0x001f0000U;
	}
	compare("random encodings", words, RANDOM_WORDS);
	free(words);
}

static int by_value(const void *a, const void *b)
{
	return (*(const u32 *)a > *(const u32 *)b) - (*(const u32 *)a < *(const u32 *)b);
}

static void compare_file(const char *path)
{
	size_t count = 0, capacity = 0, distinct = 0;
	FILE *file = fopen(path, "rb");
	u32 *words = NULL, word;

	while (file && fread(&word, sizeof(word), 1, file) == 1) {
		words = xgrow(words, &capacity, count + 1, sizeof(*words));
		words[count++] = word;
	}
	if (!count || fclose(file))
		abort();
	qsort(words, count, sizeof(*words), by_value);
	for (size_t i = 0; i < count; i++)
		if (!i || words[i] != words[i - 1])
			words[distinct++] = words[i];
	ktap_note("%zu words in the file", count);
	compare("every instruction of the file", words, distinct);
	free(words);
}

static void check_addresses(void)
{
	static const struct {
		const char *text;
		u32 insn;
		u64 address; /* 0 if it cannot be known */
	} rows[] = {
		{ "ldr x0, [x1, #8]", 0xf9400420, 0x1008 },
		{ "ldr x0, [x1], #8", 0xf8408420, 0x1000 },
		{ "stp x29, x30, [sp, #-16]!", 0xa9bf7bfd, 0x7ff0 },
		{ "ldr x0, [x1, w2, sxtw #3]", 0xf862d820, 0x0ff8 },
		{ "ldr x0, [x1, w2, uxtw #3]", 0xf8625820, 0x800000ff8 },
		{ "ldrb w0, [x1, x2]", 0x38626820, 0x200000fff },
		{ "ldr x0, [x1, xzr]", 0xf87f6820, 0x1000 },
		{ "ldr x0, .-8", 0x58ffffc0, 0x3ff8 },
		{ "dc zva, x1", 0xd50b7421, 0x1000 },
		{ "ldr z0, [x1]", 0x85804020, 0x1000 },
		{ "ldr z0, [x1, #1, mul vl]", 0x85804420, 0 },
		{ "ld1d {z0.d}, p0/z, [x1, z2.d]", 0xc5c2c020, 0 },
	};
	const u64 regs[31] = { 0, 0x1000, 0x1ffffffff };

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		struct a64_access access;
		u64 address = 0;
		bool decoded = pmuk_a64_decode(rows[i].insn, &access);
		const char *how = rows[i].address ? "computed" : "not guessed";

		if (decoded && !pmuk_a64_address(&access, regs, 0x8000, 0x4000, &address))
			address = 0;
		ktap_check(decoded && address == rows[i].address, "the address of %s is %s",
			   rows[i].text, how);
	}
}

int main(int argc, char **argv)
{
	if (argc > 1) {
		compare_file(argv[1]);
	} else {
		check_addresses();
		compare_random();
	}
	return ktap_finish();
}
