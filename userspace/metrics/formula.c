// SPDX-License-Identifier: GPL-2.0
#include "metrics/formula.h"

#include <math.h>
#include <stdlib.h>

#define MAX_NESTING 64
#define MAX_NAME    96

struct parser {
	const char *at;
	formula_lookup lookup;
	const void *context;
	struct names *inputs;
	unsigned int depth;
	const char *malformed; /* where the syntax went wrong */
	struct outcome missing; /* the first reason for having no value */
};

struct outcome no_outcome(const char *format, ...)
{
	struct outcome outcome = { .value = NAN };
	va_list args;

	va_start(args, format);
	vsnprintf(outcome.reason, sizeof(outcome.reason), format, args);
	va_end(args);
	return outcome;
}

static double take(struct parser *parser, struct outcome outcome)
{
	if (isnan(outcome.value) && !*parser->missing.reason)
		parser->missing = outcome;
	return outcome.value;
}

static double give_up(struct parser *parser)
{
	if (!parser->malformed)
		parser->malformed = parser->at;
	parser->at = "";
	return NAN;
}

static void skip_blanks(struct parser *parser)
{
	while (isspace((unsigned char)*parser->at))
		parser->at++;
}

static bool accept(struct parser *parser, char symbol)
{
	skip_blanks(parser);
	if (*parser->at != symbol)
		return false;
	parser->at++;
	return true;
}

static double parse_operand(struct parser *parser)
{
	char name[MAX_NAME] = {}, *end;
	size_t length = 0;

	if (isdigit((unsigned char)*parser->at) || *parser->at == '.') {
		double number = strtod(parser->at, &end);

		if (end == parser->at)
			return give_up(parser);
		parser->at = end;
		return number;
	}
	while ((isalnum((unsigned char)*parser->at) || *parser->at == '_') && length < MAX_NAME - 1)
		name[length++] = *parser->at++;
	if (!length)
		return give_up(parser);
	if (parser->inputs)
		names_add_once(parser->inputs, name);
	return parser->lookup ? take(parser, parser->lookup(name, parser->context)) : NAN;
}

static double parse_sum(struct parser *parser);

static double parse_factor(struct parser *parser)
{
	double value;

	if (parser->depth == MAX_NESTING)
		return give_up(parser);
	parser->depth++;
	if (accept(parser, '-')) {
		value = -parse_factor(parser);
	} else if (accept(parser, '(')) {
		value = parse_sum(parser);
		if (!accept(parser, ')'))
			value = give_up(parser);
	} else {
		value = parse_operand(parser);
	}
	parser->depth--;
	return value;
}

static double parse_divisor(struct parser *parser)
{
	const char *start;
	double divisor;

	skip_blanks(parser);
	start = parser->at;
	divisor = parse_factor(parser);
	if (fpclassify(divisor) != FP_ZERO)
		return divisor;
	return take(parser,
		    no_outcome("the divisor %.*s is zero", (int)(parser->at - start), start));
}

static double parse_product(struct parser *parser)
{
	double value = parse_factor(parser);

	for (;;) {
		if (accept(parser, '*'))
			value *= parse_factor(parser);
		else if (accept(parser, '/'))
			value /= parse_divisor(parser);
		else
			return value;
	}
}

static double parse_sum(struct parser *parser)
{
	double value = parse_product(parser);

	for (;;) {
		if (accept(parser, '+'))
			value += parse_product(parser);
		else if (accept(parser, '-'))
			value -= parse_product(parser);
		else
			return value;
	}
}

struct outcome formula_evaluate(const char *formula, formula_lookup lookup, const void *context)
{
	struct parser parser = { .at = formula, .lookup = lookup, .context = context };
	double value = parse_sum(&parser);

	if (*parser.at)
		give_up(&parser);
	if (parser.malformed && !*parser.malformed)
		return no_outcome("its formula is cut short");
	if (parser.malformed)
		return no_outcome("its formula cannot be read at '%.20s'", parser.malformed);
	if (*parser.missing.reason)
		return parser.missing;
	if (!isfinite(value))
		return no_outcome("its formula overflows");
	return (struct outcome){ .value = value };
}

void formula_inputs(const char *formula, struct names *inputs)
{
	struct parser parser = { .at = formula, .inputs = inputs };

	parse_sum(&parser);
}
