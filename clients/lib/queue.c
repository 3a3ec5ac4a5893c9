#include "clients/lib/queue.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum {
    BLOCK_ENTRIES = 512,
    HOME_BITS = 10,
    CACHE_LINE_BYTES = 128, /* Apple's; x86 fetches its 64-byte lines in pairs */
};

struct block {
    struct entry entries[BLOCK_ENTRIES];
};

struct lane {
    _Alignas(CACHE_LINE_BYTES) atomic_bool claimed;
    /* Only the claim's holder writes these. */
    _Atomic uint64_t pushed, dropped;
    struct block *block;
};

/* The reader's place in one lane. */
struct cursor {
    uint64_t taken, mark;
    struct block *block;
};

struct queue {
    struct lane lanes[QUEUE_LANES];
    _Atomic uint8_t homes[1 << HOME_BITS]; /* the lane to try first, by a hash of the thread */

    struct block *blocks;
    size_t block_count;
    _Atomic uint64_t *in_use; /* a bit for each block */
    struct block **next;      /* for each block, the one after it in its lane */
    struct block *first[QUEUE_LANES];

    _Alignas(CACHE_LINE_BYTES) _Atomic uint64_t found_no_lane;
    struct cursor cursors[QUEUE_LANES];
};

struct queue *queue_new(size_t capacity)
{
    struct queue *queue = aligned_alloc(CACHE_LINE_BYTES, sizeof *queue);
    if (!queue)
        return NULL;
    memset(queue, 0, sizeof *queue);
    /* An idle lane keeps its last block, which must not come out of the capacity. */
    queue->block_count = (capacity + BLOCK_ENTRIES - 1) / BLOCK_ENTRIES + QUEUE_LANES;
    queue->blocks = malloc(queue->block_count * sizeof *queue->blocks);
    queue->in_use = calloc(queue->block_count / 64 + 1, sizeof *queue->in_use);
    queue->next = calloc(queue->block_count, sizeof(struct block *));
    if (!queue->blocks || !queue->in_use || !queue->next) {
        queue_free(queue);
        return NULL;
    }
    return queue;
}

void queue_free(struct queue *queue)
{
    if (!queue)
        return;
    free(queue->blocks);
    free((void *)queue->in_use);
    free((void *)queue->next);
    free(queue);
}

/* Takes the lowest, so that a program which records little only ever touches the first few. */
static struct block *take_free_block(struct queue *queue)
{
    for (size_t word = 0; word * 64 < queue->block_count; word++) {
        for (uint64_t used = atomic_load(&queue->in_use[word]); ~used;) {
            unsigned bit = (unsigned)__builtin_ctzll(~used);
            if (word * 64 + bit >= queue->block_count)
                return NULL;
            used = atomic_fetch_or(&queue->in_use[word], UINT64_C(1) << bit);
            if (!(used >> bit & 1))
                return &queue->blocks[word * 64 + bit];
        }
    }
    return NULL;
}

static void give_block_back(struct queue *queue, const struct block *block)
{
    size_t index = (size_t)(block - queue->blocks);
    atomic_fetch_and(&queue->in_use[index / 64], ~(UINT64_C(1) << index % 64));
}

static struct block **successor(struct queue *queue, size_t lane, const struct block *block)
{
    return block ? &queue->next[block - queue->blocks] : &queue->first[lane];
}

static bool extend(struct queue *queue, struct lane *lane)
{
    struct block *block = take_free_block(queue);
    if (!block)
        return false;
    *successor(queue, (size_t)(lane - queue->lanes), lane->block) = block;
    lane->block = block;
    return true;
}

static struct lane *claim_lane(struct queue *queue)
{
    uint64_t hash = (uint64_t)(uintptr_t)pthread_self() * UINT64_C(0x9E3779B97F4A7C15);
    _Atomic uint8_t *home = &queue->homes[hash >> (64 - HOME_BITS)];
    unsigned first = atomic_load_explicit(home, memory_order_relaxed);
    for (unsigned step = 0; step < QUEUE_LANES; step++) {
        unsigned index = (first + step) % QUEUE_LANES;
        if (atomic_exchange_explicit(&queue->lanes[index].claimed, true, memory_order_acquire))
            continue;
        if (step > 0)
            atomic_store_explicit(home, (uint8_t)index, memory_order_relaxed);
        return &queue->lanes[index];
    }
    return NULL;
}

void queue_push(struct queue *queue, const struct entry *entry)
{
    struct lane *lane = claim_lane(queue);
    if (!lane) {
        atomic_fetch_add_explicit(&queue->found_no_lane, 1, memory_order_relaxed);
        return;
    }
    uint64_t pushed = atomic_load_explicit(&lane->pushed, memory_order_relaxed);
    if (pushed % BLOCK_ENTRIES != 0 || extend(queue, lane)) {
        lane->block->entries[pushed % BLOCK_ENTRIES] = *entry;
        atomic_store_explicit(&lane->pushed, pushed + 1, memory_order_release);
    } else {
        atomic_fetch_add_explicit(&lane->dropped, 1, memory_order_relaxed);
    }
    atomic_store_explicit(&lane->claimed, false, memory_order_release);
}

struct queue_counts queue_counts(const struct queue *queue)
{
    struct queue_counts counts = {.dropped = atomic_load(&queue->found_no_lane)};
    for (size_t i = 0; i < QUEUE_LANES; i++) {
        counts.pushed += atomic_load(&queue->lanes[i].pushed);
        counts.dropped += atomic_load(&queue->lanes[i].dropped);
    }
    return counts;
}

/* Threads move up the lanes. Marking downwards and taking upwards keeps their entries in order. */
void queue_mark(struct queue *queue)
{
    for (size_t i = QUEUE_LANES; i-- > 0;)
        queue->cursors[i].mark = atomic_load(&queue->lanes[i].pushed);
}

static size_t take_from_block(struct queue *queue, size_t lane, struct entry *out, size_t most)
{
    struct cursor *cursor = &queue->cursors[lane];
    size_t at = cursor->taken % BLOCK_ENTRIES;
    if (at == 0) {
        struct block *finished = cursor->block;
        cursor->block = *successor(queue, lane, finished);
        if (finished)
            give_block_back(queue, finished);
    }
    size_t count = BLOCK_ENTRIES - at < most ? BLOCK_ENTRIES - at : most;
    if (count > cursor->mark - cursor->taken)
        count = (size_t)(cursor->mark - cursor->taken);
    memcpy(out, cursor->block->entries + at, count * sizeof *out);
    cursor->taken += count;
    return count;
}

size_t queue_take(struct queue *queue, struct entry *out, size_t most)
{
    size_t count = 0;
    for (size_t i = 0; i < QUEUE_LANES; i++) {
        while (count < most && queue->cursors[i].taken < queue->cursors[i].mark)
            count += take_from_block(queue, i, out + count, most - count);
    }
    return count;
}
