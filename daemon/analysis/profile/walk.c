#include "daemon/analysis/profile/walk.h"

#include <stdlib.h>

#include "daemon/analysis/bulk.h"
#include "daemon/analysis/profile/cursors.h"

struct member {
    struct series series; /* a copy, which saves a cache miss for each sample */
    size_t index, position;
    uint32_t *order; /* NULL if the samples were recorded in order, as most are */
};

struct walk {
    enum walk_order order;
    struct member *members;
    size_t member_count;
    struct cursor_queue waiting; /* the other members that have samples left */
    struct member *present;      /* NULL at the end */
    struct step step;
};

static inline struct key key_of(enum walk_order order, const struct series *series, size_t index)
{
    struct sample sample = sample_at(series, index);
    return (struct key){order == WALK_BY_FRAME ? sample.frame : sample.start_ns, sample.start_ns};
}

static bool in_order(enum walk_order order, const struct series *series)
{
    struct key last = {INT64_MIN, INT64_MIN};
    for (size_t i = 0; i < series->samples.count; i++) {
        struct key key = key_of(order, series, i);
        if (key_before(key, last))
            return false;
        last = key;
    }
    return true;
}

static uint32_t *sorted_order(enum walk_order order, const struct series *series)
{
    size_t count = series->samples.count;
    struct cursor *keyed = bulk_allocate(2 * count * sizeof *keyed);
    uint32_t *indices = keyed ? bulk_allocate(count * sizeof *indices) : NULL;
    if (indices) {
        for (size_t i = 0; i < count; i++)
            keyed[i] = (struct cursor){key_of(order, series, i), i};
        cursors_sort(keyed, count, keyed + count);
        for (size_t i = 0; i < count; i++)
            indices[i] = (uint32_t)keyed[i].item;
    }
    bulk_free(keyed);
    return indices;
}

static inline size_t next_index(const struct member *member)
{
    return member->order ? member->order[member->position] : member->position;
}

static void enqueue(struct walk *walk, const struct member *member)
{
    if (member->position >= member->series.samples.count)
        return;
    struct key key = key_of(walk->order, &member->series, next_index(member));
    cursors_push(&walk->waiting, key, (size_t)(member - walk->members));
}

static inline void read_present(struct walk *walk)
{
    const struct member *member = walk->present;
    size_t index = next_index(member);
    walk->step = (struct step){sample_at(&member->series, index), member->index, index};
}

static void take_next(struct walk *walk)
{
    size_t item;
    walk->present = cursors_pop(&walk->waiting, &item) ? &walk->members[item] : NULL;
    if (walk->present)
        read_present(walk);
}

static bool add_member(struct walk *walk, const struct series *series, size_t index)
{
    struct member *member = &walk->members[walk->member_count++];
    *member = (struct member){.series = *series, .index = index};
    if (!in_order(walk->order, series) && !(member->order = sorted_order(walk->order, series)))
        return false;
    enqueue(walk, member);
    return true;
}

bool walk_open(const struct run *run, const size_t *series, size_t count, enum walk_order order,
               struct walk **out, struct error *err)
{
    struct walk *walk = calloc(1, sizeof *walk);
    if (!walk)
        return error_memory(err);
    walk->order = order;
    walk->members = calloc(count + 1, sizeof *walk->members);

    bool ok = walk->members && cursors_open(&walk->waiting, count);
    for (size_t i = 0; ok && i < count; i++)
        ok = add_member(walk, &run->series[series[i]], series[i]);
    if (!ok) {
        walk_close(walk);
        return error_memory(err);
    }
    take_next(walk);
    *out = walk;
    return true;
}

void walk_close(struct walk *walk)
{
    if (!walk)
        return;
    for (size_t i = 0; i < walk->member_count; i++)
        bulk_free(walk->members[i].order);
    free(walk->members);
    cursors_close(&walk->waiting);
    free(walk);
}

const struct step *walk_peek(const struct walk *walk)
{
    return walk->present ? &walk->step : NULL;
}

void walk_advance(struct walk *walk)
{
    if (++walk->present->position < walk->present->series.samples.count &&
        walk->member_count == 1) {
        read_present(walk);
        return;
    }
    enqueue(walk, walk->present);
    take_next(walk);
}

void walk_thin(struct walk *walk, size_t stride)
{
    if (stride < 2 || !walk->present)
        return;
    int64_t frame = walk->step.sample.frame;
    uint64_t scrambled = (uint64_t)frame * UINT64_C(0x9E3779B97F4A7C15);
    scrambled = (scrambled ^ scrambled >> 29) * UINT64_C(0xBF58476D1CE4E5B9) >> 32;
    frame += (int64_t)(scrambled % (2 * stride - 1));
    for (struct member *member; (member = walk->present) && walk->step.sample.frame < frame;) {
        while (member->position < member->series.samples.count &&
               sample_at(&member->series, next_index(member)).frame < frame)
            member->position++;
        enqueue(walk, member);
        take_next(walk);
    }
}
