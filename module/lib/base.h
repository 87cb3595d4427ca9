/* SPDX-License-Identifier: GPL-2.0 */
/* The little that module/lib needs, spelt the same in the kernel and in userspace. */
#ifndef PMUK_LIB_BASE_H
#define PMUK_LIB_BASE_H

#ifdef __KERNEL__

#include <linux/bits.h>
#include <linux/ctype.h>
#include <linux/errno.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/types.h>

#else

#include <ctype.h>
#include <errno.h>
#include <linux/types.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

typedef __u8 u8;
typedef __u16 u16;
typedef __u32 u32;
typedef __u64 u64;
typedef __s8 s8;
typedef __s16 s16;
typedef __s32 s32;
typedef __s64 s64;

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define BIT(n)		  (1UL << (n))
#define BIT_ULL(n)	  (1ULL << (n))
#define __printf(a, b)	  __attribute__((__format__(__printf__, a, b)))
#define fallthrough	  __attribute__((__fallthrough__))

#endif

#endif
