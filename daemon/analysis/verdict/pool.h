/* pool: arrays that are all given back at once. Zero is empty. Use from one thread.
 * A rewound pool hands out the same memory again, so large arrays are not faulted in anew for each
 * series. */
#ifndef GEAR_POOL_H
#define GEAR_POOL_H
#include <stdbool.h>
#include <stddef.h>

struct pool {
    struct pool_block *blocks;
    size_t count, used;
};

/* Point `array` at `count` items, and are false when out of memory. */
#define POOL_TAKE(pool, array, count) (((array) = pool_take(pool, count, sizeof *(array))) != NULL)
#define POOL_ZEROS(pool, array, count)                                                             \
    (((array) = pool_zeros(pool, count, sizeof *(array))) != NULL)
void *pool_take(struct pool *pool, size_t count, size_t item_size);
void *pool_zeros(struct pool *pool, size_t count, size_t item_size);

/* Gives back what was taken since `used` had this value. */
void pool_rewind(struct pool *pool, size_t used);
void pool_free(struct pool *pool);

#endif
