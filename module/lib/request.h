/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A request line: NAME [key=value]...
 *
 * Split it, take each key that applies, then finish it. Finishing refuses whatever was not taken,
 * and lists the keys that were asked for.
 */
#ifndef PMUK_LIB_REQUEST_H
#define PMUK_LIB_REQUEST_H

#include "lib/param.h"

#define PMUK_MAX_REQUEST 1024
#define PMUK_MAX_KEYS	 48

struct pmuk_request {
	const char *name;
	unsigned int nr_args;
	unsigned int nr_asked;
	struct pmuk_arg {
		const char *key;
		const char *value;
		bool taken;
	} args[PMUK_MAX_KEYS];
	const char *asked[PMUK_MAX_KEYS];
	char words[PMUK_MAX_REQUEST + 1];
};

/* @line need not end in a NUL. It is not read if @len is over PMUK_MAX_REQUEST. */
int pmuk_request_split(struct pmuk_request *request, const char *line, size_t len,
		       struct pmuk_error *error);

/* Returns the text of @key's value, or NULL if it was not given. */
const char *pmuk_request_take(struct pmuk_request *request, const char *key);

/* Sets *@value to what was given for @param, or to its initial value. */
int pmuk_request_take_param(struct pmuk_request *request, const struct pmuk_param *param,
			    u64 *value, struct pmuk_error *error);

int pmuk_request_finish(const struct pmuk_request *request, struct pmuk_error *error);

#endif
