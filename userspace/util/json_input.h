/* SPDX-License-Identifier: GPL-2.0 */
/* Reading JSON files that anyone may have written, edited or cut short. */
#ifndef PMUK_UTIL_JSON_INPUT_H
#define PMUK_UTIL_JSON_INPUT_H

#include <json-c/json.h>

#include "lib/base.h"

#define JSON_MAX_BYTES (16 << 20)
#define JSON_MAX_DEPTH 32

/* The object in @path ("-" is standard input), or NULL after a message that names the file. */
struct json_object *json_load(const char *path);

/* A member, or NULL if @object is no object, or the member is absent or of another type. */
struct json_object *json_member(struct json_object *object, const char *key, enum json_type type);
const char *json_member_text(struct json_object *object, const char *key);
bool json_member_is(struct json_object *object, const char *key, const char *text);

/* NAN unless the member is a finite number. */
double json_member_number(struct json_object *object, const char *key);

/* A whole number, written as one or as a string in decimal or hexadecimal. */
bool json_member_u64(struct json_object *object, const char *key, u64 *value);

/* 0 for NULL. */
size_t json_array_count(struct json_object *array);

/* Steps @at, which starts as NULL, to the next element of @array, and gives that in @element. */
bool json_array_next(struct json_object *array, struct json_object ***at,
		     struct json_object **element);

/* @array may be NULL, and so may an element. The loop must not add to @array. */
#define json_for_each(pos, array)                               \
	for (struct json_object *pos = NULL, **pos##_at = NULL; \
	     json_array_next(array, &pos##_at, &pos);)

#endif
