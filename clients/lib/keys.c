#include "clients/lib/keys.h"

#include <stdlib.h>
#include <string.h>

/* FNV-1a, with the high bits folded down for the table's mask. */
uint64_t keys_hash(const void *bytes, size_t size)
{
    uint64_t hash = UINT64_C(0xCBF29CE484222325);
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * UINT64_C(0x100000001B3);
    return hash ^ hash >> 32;
}

static struct key **find_slot(const struct keys *keys, uint64_t hash, const void *bytes,
                              size_t size)
{
    for (size_t at = (size_t)hash;; at++) {
        struct key **slot = &keys->slots[at & (keys->capacity - 1)];
        const struct key *key = *slot;
        if (!key || (key->hash == hash && key->size == size && !memcmp(key->bytes, bytes, size)))
            return slot;
    }
}

struct key *keys_find(const struct keys *keys, const void *bytes, size_t size)
{
    return keys->count ? *find_slot(keys, keys_hash(bytes, size), bytes, size) : NULL;
}

static bool grow(struct keys *keys)
{
    struct keys larger = {.count = keys->count, .capacity = keys->count ? 2 * keys->capacity : 16};
    larger.slots = calloc(larger.capacity, sizeof(struct key *));
    if (!larger.slots)
        return false;
    for (size_t i = 0; i < keys->capacity; i++) {
        struct key *key = keys->slots[i];
        if (key)
            *find_slot(&larger, key->hash, key->bytes, key->size) = key;
    }
    free((void *)keys->slots);
    *keys = larger;
    return true;
}

struct key *keys_add(struct keys *keys, const void *bytes, size_t size)
{
    if (2 * keys->count >= keys->capacity && !grow(keys))
        return NULL;
    struct key *key = malloc(sizeof *key + size);
    if (!key)
        return NULL;
    *key = (struct key){.hash = keys_hash(bytes, size), .size = size};
    memcpy(key->bytes, bytes, size);
    *find_slot(keys, key->hash, bytes, size) = key;
    keys->count++;
    return key;
}

void keys_free(struct keys *keys)
{
    for (size_t i = 0; i < keys->capacity; i++)
        free(keys->slots[i]);
    free((void *)keys->slots);
    *keys = (struct keys){0};
}
