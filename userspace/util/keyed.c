// SPDX-License-Identifier: GPL-2.0
#include "util/keyed.h"

#include "util/alloc.h"

#define FIRST_SLOTS 16

static void *item_at(const struct keyed *keyed, size_t index)
{
	return (char *)keyed->items + index * keyed->item_size;
}

static size_t hash(const struct keyed *keyed, const char *key)
{
	u64 sum = 0, word;

	for (size_t i = 0; i < keyed->key_size; i += sizeof(word)) {
		memcpy(&word, key + i, sizeof(word));
		sum = (sum ^ word) * 0x9e3779b97f4a7c15ULL;
		sum ^= sum >> 32;
	}
	return sum;
}

/* A slot holds an item's index plus one, or 0. */
static u32 *slot_for(const struct keyed *keyed, const void *key)
{
	for (size_t i = hash(keyed, key);; i++) {
		u32 *slot = &keyed->slots[i & (keyed->slot_count - 1)];

		if (!*slot || !memcmp(item_at(keyed, *slot - 1), key, keyed->key_size))
			return slot;
	}
}

static void reindex(struct keyed *keyed, size_t slot_count)
{
	free(keyed->slots);
	keyed->slots = xcalloc(slot_count, sizeof(*keyed->slots));
	keyed->slot_count = slot_count;
	for (size_t i = 0; i < keyed->count; i++)
		*slot_for(keyed, item_at(keyed, i)) = i + 1;
}

void *keyed_find(const struct keyed *keyed, const void *key)
{
	u32 slot = keyed->count ? *slot_for(keyed, key) : 0;

	return slot ? item_at(keyed, slot - 1) : NULL;
}

void *keyed_get(struct keyed *keyed, const void *key)
{
	void *item;
	u32 *slot;

	if (2 * keyed->count >= keyed->slot_count)
		reindex(keyed, 2 * keyed->slot_count ?: FIRST_SLOTS);
	slot = slot_for(keyed, key);
	if (*slot)
		return item_at(keyed, *slot - 1);

	keyed->items = xgrow(keyed->items, &keyed->capacity, keyed->count + 1, keyed->item_size);
	item = item_at(keyed, keyed->count);
	*slot = ++keyed->count;
	memset(item, 0, keyed->item_size);
	return memcpy(item, key, keyed->key_size);
}

void keyed_sort(struct keyed *keyed, int (*compare)(const void *, const void *))
{
	if (!keyed->count)
		return;
	qsort(keyed->items, keyed->count, keyed->item_size, compare);
	reindex(keyed, keyed->slot_count);
}

void keyed_free(struct keyed *keyed)
{
	free(keyed->items);
	free(keyed->slots);
	*keyed = (struct keyed){ .item_size = keyed->item_size, .key_size = keyed->key_size };
}
