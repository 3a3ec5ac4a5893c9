#include "clients/metal/interned.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

struct interned_item {
    struct interned_item *next;
    size_t key_size, value_size;
    _Alignas(max_align_t) char bytes[]; /* the value, then the key */
};

/* A word at a time, since most keys are a few pointers and are looked up in every call. */
static size_t bucket_of(const char *key, size_t size)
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

static void *find_from(struct interned_item *item, const void *key, size_t size)
{
    for (; item; item = item->next) {
        if (item->key_size == size && memcmp(item->bytes + item->value_size, key, size) == 0)
            return item->bytes;
    }
    return NULL;
}

void *interned_find(struct interned *set, const void *key, size_t key_size)
{
    return find_from(atomic_load(&set->buckets[bucket_of(key, key_size)]), key, key_size);
}

void *interned_add(struct interned *set, const void *key, size_t key_size, const void *value,
                   size_t value_size)
{
    struct interned_item *item = malloc(sizeof *item + value_size + key_size);
    if (!item)
        return NULL;
    _Atomic(struct interned_item *) *bucket = &set->buckets[bucket_of(key, key_size)];
    *item = (struct interned_item){atomic_load(bucket), key_size, value_size};
    memcpy(item->bytes, value, value_size);
    memcpy(item->bytes + value_size, key, key_size);
    do {
        void *earlier = find_from(item->next, key, key_size);
        if (earlier) {
            free(item);
            return earlier;
        }
    } while (!atomic_compare_exchange_weak(bucket, &item->next, item));
    atomic_fetch_add(&set->count, 1);
    return item->bytes;
}
