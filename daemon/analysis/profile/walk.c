#include "daemon/analysis/profile/walk.h"

#include <stdlib.h>

struct key {
    int64_t major, minor;
};

/* A place in one series. The heap holds one for each series that has samples left. */
struct cursor {
    struct key key;
    uint32_t member, position;
};

struct member {
    size_t series;
    uint32_t *order; /* NULL if the samples were recorded in order, as most are */
};

struct walk {
    const struct run *run;
    enum walk_order order;
    struct member *members;
    struct cursor *heap;
    size_t member_count, heap_count;
    struct step step;
};

static struct key key_of(const struct walk *walk, const struct series *series, size_t index)
{
    struct sample sample = sample_at(series, index);
    return (struct key){walk->order == WALK_BY_FRAME ? sample.frame : 0, sample.start_ns};
}

static bool key_before(struct key a, struct key b)
{
    return a.major != b.major ? a.major < b.major : a.minor < b.minor;
}

static bool in_order(const struct walk *walk, const struct series *series)
{
    for (size_t i = 1; i < series->samples.count; i++)
        if (key_before(key_of(walk, series, i), key_of(walk, series, i - 1)))
            return false;
    return true;
}

static int cursor_compare(const void *left, const void *right)
{
    const struct cursor *a = left, *b = right;
    if (key_before(a->key, b->key))
        return -1;
    return key_before(b->key, a->key) ? 1
                                      : (a->position > b->position) - (a->position < b->position);
}

static uint32_t *sorted_order(const struct walk *walk, const struct series *series)
{
    size_t count = series->samples.count;
    struct cursor *keyed = malloc(count * sizeof *keyed);
    uint32_t *order = keyed ? malloc(count * sizeof *order) : NULL;
    if (order) {
        for (size_t i = 0; i < count; i++)
            keyed[i] = (struct cursor){.key = key_of(walk, series, i), .position = (uint32_t)i};
        qsort(keyed, count, sizeof *keyed, cursor_compare);
        for (size_t i = 0; i < count; i++)
            order[i] = keyed[i].position;
    }
    free(keyed);
    return order;
}

static size_t index_of(const struct member *member, size_t position)
{
    return member->order ? member->order[position] : position;
}

static void sift_down(struct walk *walk, size_t at)
{
    struct cursor *heap = walk->heap, moved = heap[at];
    for (size_t child; (child = 2 * at + 1) < walk->heap_count; at = child) {
        child += child + 1 < walk->heap_count && key_before(heap[child + 1].key, heap[child].key);
        if (!key_before(heap[child].key, moved.key))
            break;
        heap[at] = heap[child];
    }
    heap[at] = moved;
}

static void read_top(struct walk *walk)
{
    if (walk->heap_count == 0)
        return;
    const struct member *member = &walk->members[walk->heap[0].member];
    size_t index = index_of(member, walk->heap[0].position);
    struct sample sample = sample_at(&walk->run->series[member->series], index);
    walk->step = (struct step){sample, member->series, index};
}

static bool add_member(struct walk *walk, size_t index)
{
    const struct series *series = &walk->run->series[index];
    if (series->samples.count == 0)
        return true;
    struct member member = {.series = index};
    if (!in_order(walk, series) && !(member.order = sorted_order(walk, series)))
        return false;
    walk->heap[walk->heap_count++] = (struct cursor){
        .key = key_of(walk, series, index_of(&member, 0)), .member = (uint32_t)walk->member_count};
    walk->members[walk->member_count++] = member;
    return true;
}

bool walk_open(const struct run *run, const size_t *series, size_t count, enum walk_order order,
               struct walk **out, struct error *err)
{
    struct walk *walk = malloc(sizeof *walk);
    if (!walk)
        return error_memory(err);
    *walk = (struct walk){.run = run, .order = order};
    walk->members = calloc(count + 1, sizeof *walk->members);
    walk->heap = calloc(count + 1, sizeof *walk->heap);

    bool ok = walk->members && walk->heap;
    for (size_t i = 0; ok && i < count; i++)
        ok = add_member(walk, series[i]);
    if (!ok) {
        walk_close(walk);
        return error_memory(err);
    }
    for (size_t i = walk->heap_count / 2; i-- > 0;)
        sift_down(walk, i);
    read_top(walk);
    *out = walk;
    return true;
}

void walk_close(struct walk *walk)
{
    if (!walk)
        return;
    for (size_t i = 0; i < walk->member_count; i++)
        free(walk->members[i].order);
    free(walk->members);
    free(walk->heap);
    free(walk);
}

const struct step *walk_peek(const struct walk *walk)
{
    return walk->heap_count ? &walk->step : NULL;
}

void walk_advance(struct walk *walk)
{
    struct cursor *top = &walk->heap[0];
    const struct member *member = &walk->members[top->member];
    const struct series *series = &walk->run->series[member->series];
    if (++top->position < series->samples.count)
        top->key = key_of(walk, series, index_of(member, top->position));
    else
        *top = walk->heap[--walk->heap_count];
    sift_down(walk, 0);
    read_top(walk);
}
