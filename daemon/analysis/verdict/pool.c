#include "daemon/analysis/verdict/pool.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "common/buffer.h"

struct pool_block {
    void *bytes;
    size_t size;
};

/* Faulting in small pages would take a third of the time of a large comparison. */
static void *allocate(size_t size)
{
#ifdef MADV_HUGEPAGE
    const size_t huge_page_bytes = (size_t)2 << 20;
    void *bytes;
    if (size >= huge_page_bytes && posix_memalign(&bytes, huge_page_bytes, size) == 0) {
        madvise(bytes, size, MADV_HUGEPAGE);
        return bytes;
    }
#endif
    return malloc(size);
}

void *pool_take(struct pool *pool, size_t count, size_t item_size)
{
    if (count > SIZE_MAX / item_size)
        return NULL;
    if (pool->used == pool->count && !ARRAY_PUSH(pool->blocks, pool->count))
        return NULL;

    struct pool_block *block = &pool->blocks[pool->used++];
    size_t size = count ? count * item_size : 1;
    if (block->size < size) {
        free(block->bytes);
        block->bytes = allocate(size);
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
        free(pool->blocks[i].bytes);
    free(pool->blocks);
    *pool = (struct pool){0};
}
