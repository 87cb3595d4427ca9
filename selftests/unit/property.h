/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUK_UNIT_PROPERTY_H
#define PMUK_UNIT_PROPERTY_H

#include "ktap.h"

/* Whether @property holds for each of that many seeds. The first to fail is noted. */
static inline bool for_all_seeds(bool (*property)(u64 *seed), u64 seeds)
{
	for (u64 seed = 0; seed < seeds; seed++) {
		u64 state = seed;

		if (!property(&state)) {
			ktap_note("false for seed %llu", seed);
			return false;
		}
	}
	return true;
}

#endif
