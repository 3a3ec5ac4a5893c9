#include "daemon/analysis/bulk.h"

#include <pthread.h>
#include <search.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

struct block {
    void *bytes;
    size_t size;
    bool on_heap;
};

/* Passing these down would add a parameter to nearly every function of the analysis. */
static struct {
    struct bulk_limits limits;
    pthread_mutex_t mutex;
    void *blocks; /* the large ones, as tsearch keeps them */
    size_t heap_bytes;
} ledger = {.mutex = PTHREAD_MUTEX_INITIALIZER};
static _Thread_local bool is_frugal;

void bulk_set_limits(struct bulk_limits limits)
{
    ledger.limits = limits;
}

void bulk_set_frugal(bool frugal)
{
    is_frugal = frugal;
}

bool bulk_is_frugal(void)
{
    return is_frugal;
}

static int by_address(const void *one, const void *other)
{
    uintptr_t a = (uintptr_t)((const struct block *)one)->bytes,
              b = (uintptr_t)((const struct block *)other)->bytes;
    return (a > b) - (a < b);
}

/* Faulting in small pages would take a third of the time of a large comparison. */
static void *allocate_huge(size_t size)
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

static bool claim_heap(size_t size, size_t limit)
{
    pthread_mutex_lock(&ledger.mutex);
    bool fits = !ledger.limits.map || (size <= limit && ledger.heap_bytes <= limit - size);
    ledger.heap_bytes += fits ? size : 0;
    pthread_mutex_unlock(&ledger.mutex);
    return fits;
}

static void place(struct block *block)
{
    const struct bulk_limits *limits = &ledger.limits;
    block->on_heap = claim_heap(block->size, is_frugal ? limits->frugal_bytes : limits->heap_bytes);
    if (!block->on_heap && !(block->bytes = limits->map(limits->context, block->size)))
        block->on_heap = claim_heap(block->size, limits->heap_bytes);
    if (block->on_heap)
        block->bytes = allocate_huge(block->size);
}

static void release(struct block *block)
{
    if (block->on_heap)
        free(block->bytes);
    else if (block->bytes)
        munmap(block->bytes, block->size);
    pthread_mutex_lock(&ledger.mutex);
    ledger.heap_bytes -= block->on_heap ? block->size : 0;
    pthread_mutex_unlock(&ledger.mutex);
    free(block);
}

static void *allocate_large(size_t size, bool zeroed)
{
    struct block *block = malloc(sizeof *block);
    if (!block)
        return NULL;
    *block = (struct block){.size = size};
    place(block);
    pthread_mutex_lock(&ledger.mutex);
    bool entered = block->bytes && tsearch(block, &ledger.blocks, by_address);
    pthread_mutex_unlock(&ledger.mutex);
    if (!entered) {
        release(block);
        return NULL;
    }
    return zeroed && block->on_heap ? memset(block->bytes, 0, size) : block->bytes;
}

void *bulk_allocate(size_t size)
{
    return size < BULK_LARGE_BYTES ? malloc(size) : allocate_large(size, false);
}

void *bulk_zeros(size_t count, size_t item_size)
{
    if (count < BULK_LARGE_BYTES / item_size)
        return calloc(count, item_size);
    return count <= SIZE_MAX / item_size ? allocate_large(count * item_size, true) : NULL;
}

void bulk_free(void *bytes)
{
    if (!bytes)
        return;
    pthread_mutex_lock(&ledger.mutex);
    struct block **node = tfind(&(struct block){.bytes = bytes}, &ledger.blocks, by_address);
    struct block *block = node ? *node : NULL;
    if (block)
        tdelete(block, &ledger.blocks, by_address);
    pthread_mutex_unlock(&ledger.mutex);
    if (block)
        release(block);
    else
        free(bytes);
}

void bulk_free_samples(struct samples *samples)
{
    bulk_free(samples->durations_ns);
    bulk_free(samples->starts_ns);
    bulk_free(samples->frames);
    bulk_free(samples->arms);
    *samples = (struct samples){0};
}
