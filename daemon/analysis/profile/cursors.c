#include "daemon/analysis/profile/cursors.h"

#include <stdlib.h>
#include <string.h>

/* Merges only where the two halves overlap. `spare` has room for the first half. */
static void merge(struct cursor *items, size_t half, size_t count, struct cursor *spare)
{
    size_t first = half;
    while (first > 0 && key_before(items[half].key, items[first - 1].key))
        first--;
    memcpy(spare, items + first, (half - first) * sizeof *items);
    for (size_t left = 0, right = half, out = first; left < half - first;) {
        bool from_right = right < count && key_before(items[right].key, spare[left].key);
        items[out++] = from_right ? items[right++] : spare[left++];
    }
}

void cursors_sort(struct cursor *items, size_t count, struct cursor *spare)
{
    for (size_t half = 1; half < count; half *= 2)
        for (size_t at = 0; at + half < count; at += 2 * half)
            merge(items + at, half, at + 2 * half < count ? 2 * half : count - at, spare);
}

bool cursors_open(struct cursor_queue *queue, size_t capacity)
{
    size_t size = 1;
    while (size < capacity)
        size *= 2;
    *queue = (struct cursor_queue){.ring = calloc(size, sizeof *queue->ring),
                                   .heap = calloc(size, sizeof *queue->heap),
                                   .mask = size - 1};
    return queue->ring && queue->heap;
}

void cursors_close(struct cursor_queue *queue)
{
    free(queue->ring);
    free(queue->heap);
}

void cursors_push_heap(struct cursor_queue *queue, struct key key, size_t item)
{
    size_t at = queue->heap_count++;
    for (; at > 0 && key_before(key, queue->heap[(at - 1) / 2].key); at = (at - 1) / 2)
        queue->heap[at] = queue->heap[(at - 1) / 2];
    queue->heap[at] = (struct cursor){key, item};
}

struct cursor cursors_pop_heap(struct cursor_queue *queue)
{
    struct cursor *heap = queue->heap, least = heap[0], moved = heap[--queue->heap_count];
    size_t at = 0, count = queue->heap_count;
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        if (child + 1 < count && key_before(heap[child + 1].key, heap[child].key))
            child++;
        if (!key_before(heap[child].key, moved.key))
            break;
        heap[at] = heap[child];
    }
    heap[at] = moved;
    return least;
}
