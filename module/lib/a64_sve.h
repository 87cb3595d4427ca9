/* SPDX-License-Identifier: GPL-2.0 */
/* The part of the A64 decoder that knows SVE and SME. Use pmuk_a64_decode(). */
#ifndef PMUK_LIB_A64_SVE_H
#define PMUK_LIB_A64_SVE_H

#include "a64.h"

bool pmuk_a64_decode_scalable(u32 insn, struct a64_access *access);

#endif
