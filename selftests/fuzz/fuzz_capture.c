// SPDX-License-Identifier: GPL-2.0
/* Captures, and the module's sample stream within them. */
#include "capture/format.h"
#include "fuzz.h"

/* Each piece is the content of a block. */
static void wrap(struct cursor in, FILE *file)
{
	fputs(CAPTURE_MAGIC, file);
	put_number(file, sizeof(u64), CAPTURE_VERSION);
	while (in.left) {
		struct cursor frame = compressed(take_piece(&in));

		fputs(BLOCK_MARKER, file);
		put_number(file, sizeof(u32), frame.left);
		fwrite(frame.at, frame.left, 1, file);
	}
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	fuzz_recording(cursor_over(data, size), wrap);
	return 0;
}
