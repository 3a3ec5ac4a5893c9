#include "clients/hook/interned.h"

#include <stdlib.h>
#include <string.h>

void *interned_add(struct interned *set, const void *key, size_t key_size, const void *value,
                   size_t value_size)
{
    struct interned_item *item = malloc(sizeof *item + value_size + key_size);
    if (!item)
        return NULL;
    _Atomic(struct interned_item *) *bucket = &set->buckets[interned_bucket(key, key_size)];
    *item = (struct interned_item){atomic_load(bucket), key_size, value_size};
    memcpy(item->bytes, value, value_size);
    memcpy(item->bytes + value_size, key, key_size);
    do {
        void *earlier = interned_search(item->next, key, key_size);
        if (earlier) {
            free(item);
            return earlier;
        }
    } while (!atomic_compare_exchange_weak(bucket, &item->next, item));
    atomic_fetch_add(&set->count, 1);
    return item->bytes;
}
