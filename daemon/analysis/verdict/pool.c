#include "daemon/analysis/verdict/pool.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "common/buffer.h"
#include "daemon/analysis/bulk.h"

enum {
    LARGE_BYTES = 1 << 18,
    MOST_SEARCHED = 64, /* blocks; it also bounds how many too small ones can pile up */
};

struct pool_block {
    void *bytes;
    size_t size;
};

static void swap(struct pool_block *a, struct pool_block *b)
{
    struct pool_block held = *a;
    *a = *b;
    *b = held;
}

/* Puts the best spare block next, so that a step which asks in another order than the last one
 * still finds its large arrays faulted in. A small array must not use one of them up. */
static void choose_block(struct pool *pool, size_t size)
{
    size_t best = pool->used;
    for (size_t i = best + 1; i < pool->count; i++) {
        size_t ours = pool->blocks[best].size, other = pool->blocks[i].size;
        if (other >= size && (ours < size || other < ours))
            best = i;
    }
    if (pool->blocks[best].size < size || pool->blocks[best].size / 4 > size) {
        for (best = pool->used; best < pool->count && pool->blocks[best].size >= LARGE_BYTES;)
            best++;
    }
    if (best < pool->count || ARRAY_PUSH(pool->blocks, pool->count))
        swap(&pool->blocks[pool->used], &pool->blocks[best]);
}

void *pool_take(struct pool *pool, size_t count, size_t item_size)
{
    if (count > SIZE_MAX / item_size)
        return NULL;
    if (pool->used == pool->count && !ARRAY_PUSH(pool->blocks, pool->count))
        return NULL;

    size_t size = count ? count * item_size : 1;
    if (pool->count < MOST_SEARCHED &&
        (size >= LARGE_BYTES || pool->blocks[pool->used].size >= LARGE_BYTES))
        choose_block(pool, size);
    struct pool_block *block = &pool->blocks[pool->used++];
    if (block->size < size) {
        bulk_free(block->bytes);
        block->bytes = bulk_allocate(size);
        block->size = block->bytes ? size : 0;
    }
    return block->bytes;
}

void *pool_zeros(struct pool *pool, size_t count, size_t item_size)
{
    void *bytes = pool_take(pool, count, item_size);
    return bytes ? memset(bytes, 0, count * item_size) : NULL;
}

void pool_rewind(struct pool *pool, size_t used)
{
    pool->used = used;
}

void pool_free(struct pool *pool)
{
    for (size_t i = 0; i < pool->count; i++)
        bulk_free(pool->blocks[i].bytes);
    free(pool->blocks);
    *pool = (struct pool){0};
}
