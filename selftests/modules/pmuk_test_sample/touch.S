/* SPDX-License-Identifier: GPL-2.0 */
/* Accesses at known addresses by known instructions. See test.h. */
#include <linux/linkage.h>
#include <asm/assembler.h>

SYM_FUNC_START(test_load)
1:	.rept	8
	ldrb	wzr, [x0]
	.endr
	subs	x1, x1, #8
	b.gt	1b
	ret
SYM_INNER_LABEL(test_load_end, SYM_L_GLOBAL)
SYM_FUNC_END(test_load)

/* The base is neither the address nor constant, and the address needs an index and a shift. */
SYM_FUNC_START(test_store)
	mov	x2, #-3
	add	x3, x0, #24
1:	str	xzr, [x3, x2, lsl #3]
	stp	xzr, xzr, [x3, #-24]!
	str	xzr, [x3], #24
	subs	x1, x1, #3
	b.gt	1b
	ret
SYM_INNER_LABEL(test_store_end, SYM_L_GLOBAL)
SYM_FUNC_END(test_store)
