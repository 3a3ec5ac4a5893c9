#include "clients/lib/queue.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum {
    BLOCK_ENTRIES = 512,
    OWNER_PROBES = 8,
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
    _Atomic uintptr_t owners[QUEUE_OWNED_LANES]; /* thread ids; each is set once */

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

static bool owns(_Atomic uintptr_t *owner, uintptr_t thread)
{
    uintptr_t found = atomic_load_explicit(owner, memory_order_relaxed);
    return found == thread || (!found && atomic_compare_exchange_strong(owner, &found, thread));
}

/* Only the owner's signal handler can compete for it. That saves an atomic exchange, which would
 * cost as much as all the rest of a push. */
static bool claim_own(struct lane *lane)
{
    if (atomic_load_explicit(&lane->claimed, memory_order_acquire))
        return false;
    atomic_store_explicit(&lane->claimed, true, memory_order_relaxed);
    atomic_signal_fence(memory_order_seq_cst);
    return true;
}

/* Never 0. Reading the register saves a call, which is a third of the cost of a push. */
static uintptr_t this_thread(void)
{
#if defined(__ELF__) && (defined(__x86_64__) || defined(__aarch64__)) &&                           \
    (__GNUC__ >= 11 || __clang_major__ >= 14)
    return (uintptr_t)__builtin_thread_pointer();
#else
    return (uintptr_t)pthread_self();
#endif
}

static size_t hash_thread(uintptr_t thread)
{
    return (size_t)((uint64_t)thread * UINT64_C(0x9E3779B97F4A7C15) >> 48);
}

static struct lane *claim_lane(struct queue *queue)
{
    uintptr_t thread = this_thread();
    size_t hash = hash_thread(thread);
    for (size_t step = 0; step < OWNER_PROBES; step++) {
        size_t index = (hash + step) % QUEUE_OWNED_LANES;
        if (owns(&queue->owners[index], thread) && claim_own(&queue->lanes[index]))
            return &queue->lanes[index];
    }
    for (size_t step = 0; step < QUEUE_SHARED_LANES; step++) {
        struct lane *lane = &queue->lanes[QUEUE_OWNED_LANES + (hash + step) % QUEUE_SHARED_LANES];
        if (!atomic_exchange_explicit(&lane->claimed, true, memory_order_acquire))
            return lane;
    }
    return NULL;
}

static void count_and_release(struct lane *lane, _Atomic uint64_t *counter)
{
    uint64_t count = atomic_load_explicit(counter, memory_order_relaxed);
    atomic_store_explicit(counter, count + 1, memory_order_release);
    atomic_store_explicit(&lane->claimed, false, memory_order_release);
}

__attribute__((noinline)) static void push_anywhere(struct queue *queue, struct entry_label label,
                                                    int64_t frame, int64_t start_ns,
                                                    int64_t duration_ns)
{
    struct lane *lane = claim_lane(queue);
    if (!lane) {
        atomic_fetch_add_explicit(&queue->found_no_lane, 1, memory_order_relaxed);
        return;
    }
    size_t at = atomic_load_explicit(&lane->pushed, memory_order_relaxed) % BLOCK_ENTRIES;
    bool fits = at != 0 || extend(queue, lane);
    if (fits)
        lane->block->entries[at] = (struct entry){label, frame, start_ns, {duration_ns}};
    count_and_release(lane, fits ? &lane->pushed : &lane->dropped);
}

/* The usual case needs no stack: the thread owns the first lane it tries, and its block has room.
 */
void queue_push(struct queue *queue, struct entry_label label, int64_t frame, int64_t start_ns,
                int64_t duration_ns)
{
    uintptr_t thread = this_thread();
    size_t index = hash_thread(thread) % QUEUE_OWNED_LANES;
    struct lane *lane = &queue->lanes[index];
    if (atomic_load_explicit(&queue->owners[index], memory_order_relaxed) == thread &&
        claim_own(lane)) {
        size_t at = atomic_load_explicit(&lane->pushed, memory_order_relaxed) % BLOCK_ENTRIES;
        if (at != 0) {
            lane->block->entries[at] = (struct entry){label, frame, start_ns, {duration_ns}};
            count_and_release(lane, &lane->pushed);
            return;
        }
        atomic_store_explicit(&lane->claimed, false, memory_order_release);
    }
    push_anywhere(queue, label, frame, start_ns, duration_ns);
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

void queue_mark(struct queue *queue)
{
    for (size_t i = 0; i < QUEUE_LANES; i++)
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
