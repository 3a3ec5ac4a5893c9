/* interned: a set of values, keyed by bytes, that only grows and lasts as long as the process.
 * It takes no lock. Any thread. Zero is empty. */
#ifndef GEAR_METAL_INTERNED_H
#define GEAR_METAL_INTERNED_H
#include <stdatomic.h>
#include <stddef.h>

enum {
    INTERNED_BUCKETS = 4096
};

struct interned {
    _Atomic(struct interned_item *) buckets[INTERNED_BUCKETS];
    atomic_size_t count;
};

void *interned_find(struct interned *set, const void *key, size_t key_size); /* or NULL */

/* Copies the key and the value, and returns the copy of the value. If the key is there already,
 * it returns that one's value. NULL when out of memory. */
void *interned_add(struct interned *set, const void *key, size_t key_size, const void *value,
                   size_t value_size);

#endif
