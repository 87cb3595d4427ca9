/* SPDX-License-Identifier: GPL-2.0 */
/* Decodes the A64 instructions that access memory. */
#ifndef PMUK_LIB_A64_H
#define PMUK_LIB_A64_H

#include "base.h"

#define A64_INSN_SIZE 4
#define A64_FP	      29
#define A64_LR	      30
#define A64_SP	      31 /* as a base */
#define A64_ZR	      31 /* as anything else */

enum a64_op {
	A64_LOAD = 1,
	A64_STORE = 2,
	A64_LOAD_STORE = A64_LOAD | A64_STORE, /* atomics and memory copies */
	A64_PREFETCH = 4,
};

enum a64_mode {
	A64_OFFSET, /* [base, #offset] */
	A64_PRE_INDEX, /* [base, #offset]! */
	A64_POST_INDEX, /* [base], #offset */
	A64_POST_REGISTER, /* [base], index */
	A64_REGISTER, /* [base, index, extend #shift] */
	A64_LITERAL, /* pc + offset */
	A64_VECTOR_LENGTH, /* [base, #offset, mul vl] */
	A64_VECTOR_INDEX, /* [base, z]: an address for each element */
	A64_VECTOR_BASE, /* [z, ...]: the same, and there is no base */
};

/* The values are those of the instruction's "option" field. */
enum a64_extend {
	A64_UXTW = 2,
	A64_LSL = 3,
	A64_SXTW = 6,
	A64_SXTX = 7,
};

#define A64_SIMD	 BIT(0) /* the data registers are not general ones */
#define A64_SCALABLE	 BIT(1) /* SVE or SME */
#define A64_EXCLUSIVE	 BIT(2)
#define A64_ACQUIRE	 BIT(3)
#define A64_RELEASE	 BIT(4)
#define A64_UNPRIVILEGED BIT(5)
#define A64_TAGS	 BIT(6) /* it accesses allocation tags */
#define A64_BLOCK	 BIT(7) /* DC ZVA, CPY, SET and the like: a run-time length */

struct a64_access {
	s32 offset;
	u32 writes; /* a bit for each of x0..x30 and sp that it changes */
	enum a64_op op;
	enum a64_mode mode;
	enum a64_extend extend;
	u8 base, index, shift;
	u8 size; /* bytes for each data register; 0 if the instruction does not fix it */
	u8 count; /* data registers, which lie one after the other in memory */
	u8 reg[2]; /* the first two: those loaded or, if none is, those stored */
	u8 flags;
};

/*
 * False if @insn is no load, store or prefetch. What it makes of an unallocated encoding, which
 * cannot run, is unspecified.
 */
bool pmuk_a64_decode(u32 insn, struct a64_access *access);

/*
 * The address that @access, at @pc, starts at, given x0..x30 and sp as they are before it runs.
 * False if that depends on a vector register or on the vector length.
 */
bool pmuk_a64_address(const struct a64_access *access, const u64 regs[31], u64 sp, u64 pc,
		      u64 *address);

/* Bits @high..@low of @insn, as they are and sign-extended. */
static inline u32 a64_bits(u32 insn, unsigned int high, unsigned int low)
{
	return (insn >> low) & ((2U << (high - low)) - 1);
}

static inline s32 a64_signed_bits(u32 insn, unsigned int high, unsigned int low)
{
	return (s32)(insn << (31 - high)) >> (31 - high + low);
}

#endif
