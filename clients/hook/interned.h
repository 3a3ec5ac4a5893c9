/* interned: a set of values, keyed by bytes, that only grows and lasts as long as the process.
 * It takes no lock. Any thread. Zero is empty. */
#ifndef GEAR_INTERNED_H
#define GEAR_INTERNED_H
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum {
    INTERNED_BUCKETS = 4096
};

struct interned {
    _Atomic(struct interned_item *) buckets[INTERNED_BUCKETS];
    atomic_size_t count;
};

struct interned_item {
    struct interned_item *next;
    size_t key_size, value_size;
    _Alignas(max_align_t) char bytes[]; /* the value, then the key */
};

/* Most keys are a few pointers, and are looked up in every call. Inline, their loops unroll. */
static inline size_t interned_bucket(const char *key, size_t size)
{
    uint64_t hash = size, word;
    for (; size >= sizeof word; key += sizeof word, size -= sizeof word) {
        memcpy(&word, key, sizeof word);
        hash = (hash ^ hash >> 29 ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    }
    for (word = 0; size > 0; size--)
        word = word << 8 | (uint8_t)key[size - 1];
    hash = (hash ^ hash >> 29 ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return (size_t)(hash >> 40) % INTERNED_BUCKETS;
}

static inline void *interned_search(struct interned_item *item, const void *key, size_t size)
{
    for (; item; item = item->next) {
        if (item->key_size == size && memcmp(item->bytes + item->value_size, key, size) == 0)
            return item->bytes;
    }
    return NULL;
}

/* The value, or NULL. */
static inline void *interned_find(struct interned *set, const void *key, size_t key_size)
{
    return interned_search(atomic_load(&set->buckets[interned_bucket(key, key_size)]), key,
                           key_size);
}

/* Copies the key and the value, and returns the copy of the value. If the key is there already,
 * it returns that one's value. NULL when out of memory. */
void *interned_add(struct interned *set, const void *key, size_t key_size, const void *value,
                   size_t value_size);

#endif
