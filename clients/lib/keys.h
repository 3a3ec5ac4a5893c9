/* keys: a hash table from bytes to a few numbers. It only grows. Use from one thread at a time. */
#ifndef GEAR_KEYS_H
#define GEAR_KEYS_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* It stays at one address until keys_free. The first group starts at zero and is the caller's. */
struct key {
    uint64_t number;
    uint64_t content_hash;

    uint64_t hash;
    size_t size;
    char bytes[];
};

/* Zero is empty. */
struct keys {
    struct key **slots;
    size_t count, capacity;
};

struct key *keys_find(const struct keys *keys, const void *bytes, size_t size); /* or NULL */

/* Copies a key that is not there yet. NULL when out of memory. */
struct key *keys_add(struct keys *keys, const void *bytes, size_t size);
void keys_free(struct keys *keys);

uint64_t keys_hash(const void *bytes, size_t size);

#endif
