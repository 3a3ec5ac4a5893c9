/* cursors: keeps keyed items in order, cheaply when they nearly are already, as samples tend to be.
 */
#ifndef GEAR_PROFILE_CURSORS_H
#define GEAR_PROFILE_CURSORS_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct key {
    int64_t major, minor;
};

struct cursor {
    struct key key;
    size_t item;
};

static inline bool key_before(struct key a, struct key b)
{
    return a.major < b.major || (a.major == b.major && a.minor < b.minor);
}

/* Stable. `spare` has room for `count` items. */
void cursors_sort(struct cursor *items, size_t count, struct cursor *spare);

/* A priority queue. Passes take turns frame after frame, so a series' next sample usually belongs
 * at the very end. Those wait in a ring, and only the others pay for the heap. */
struct cursor_queue {
    struct cursor *ring, *heap;
    size_t mask, first, end, heap_count;
};

bool cursors_open(struct cursor_queue *queue, size_t capacity); /* false when out of memory */
void cursors_close(struct cursor_queue *queue);

void cursors_push_heap(struct cursor_queue *queue, struct key key, size_t item);
struct cursor cursors_pop_heap(struct cursor_queue *queue);

static inline void cursors_push(struct cursor_queue *queue, struct key key, size_t item)
{
    /* The last item moves to the heap, or one that lies far ahead would block the ring. */
    const struct cursor *last = &queue->ring[(queue->end - 1) & queue->mask];
    if (queue->first == queue->end || !key_before(key, last->key)) {
        queue->ring[queue->end++ & queue->mask] = (struct cursor){key, item};
        return;
    }
    cursors_push_heap(queue, last->key, last->item);
    queue->end--;
    cursors_push_heap(queue, key, item);
}

/* Gives the item with the least key. False if there is none. */
static inline bool cursors_pop(struct cursor_queue *queue, size_t *item)
{
    const struct cursor *front = &queue->ring[queue->first & queue->mask];
    if (queue->first != queue->end &&
        (queue->heap_count == 0 || !key_before(queue->heap[0].key, front->key))) {
        *item = front->item;
        queue->first++;
        return true;
    }
    if (queue->heap_count == 0)
        return false;
    *item = cursors_pop_heap(queue).item;
    return true;
}

#endif
