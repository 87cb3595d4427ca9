/* SPDX-License-Identifier: GPL-2.0 */
/* Reading a whole file, and replacing one only once the new one is whole. */
#ifndef PMUK_UTIL_FILE_H
#define PMUK_UTIL_FILE_H

#include "lib/base.h"

/*
 * Read to the end, and add a NUL. They print nothing: NULL comes with errno, which is EFBIG
 * beyond @limit bytes. @size may be NULL.
 */
char *file_read_fd(int fd, size_t limit, size_t *size);
char *file_read(const char *path, size_t limit, size_t *size);

/* As rename(), but fails with EEXIST where that would replace a file. */
int file_move(const char *from, const char *to);

/* Frees the name @path, by moving any file there to @path.old or the like. False sets errno. */
bool file_move_aside(const char *path);

struct output_file {
	FILE *stream;
	const char *path;
	char *target; /* @path with symbolic links followed */
	char *temporary; /* NULL when a device or pipe is written in place */
	struct output_file *next;
};

/*
 * Write to @file->stream, then commit or discard. "-" is standard output. Both functions that
 * return false have said why. Until the commit the old file is untouched, and an exit, or a
 * signal that has no handler, removes the temporary one.
 */
bool output_open(struct output_file *file, const char *path);
bool output_commit(struct output_file *file);
void output_discard(struct output_file *file);

#endif
