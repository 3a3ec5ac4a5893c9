#include "daemon/analysis/verdict/stays.h"

#include <string.h>

#define STAYS_HEAD offsetof(struct stays, items)

static struct stay stay_of(const struct cell *first, const struct cell *end, size_t all_frames)
{
    struct state sum = {0};
    double frames = 0;
    for (const struct cell *cell = first; cell < end; cell++) {
        state_add(&sum, &cell->state, (double)cell->frames);
        frames += (double)cell->frames;
    }
    struct stay stay = {.share = (float)(frames / (double)all_frames)};
    for (int i = 0; i < STATE_AXES; i++)
        stay.state[i] = (float)(sum.axes[i] / frames);
    return stay;
}

/* Neighbouring cells are joined until they hold a fair share of the frames. */
void stays_write(const struct gauge *gauge, const struct instruments *instruments,
                 struct buffer *digest)
{
    struct stays stays = {.instruments = instruments_key(instruments),
                          .by_probe = instruments->probes[0] != NULL};
    size_t all = 0, seen = 0, first = 0;
    for (size_t i = 0; i < gauge->cell_count; i++)
        all += gauge->cells[i].frames;
    for (size_t i = 0; i < gauge->cell_count; i++) {
        size_t before = seen;
        seen += gauge->cells[i].frames;
        if (seen == before || seen * STAYS_MAX / all == before * STAYS_MAX / all)
            continue;
        stays.items[stays.count++] = stay_of(gauge->cells + first, gauge->cells + i + 1, all);
        first = i + 1;
    }
    buffer_append(digest, &stays, STAYS_HEAD + stays.count * sizeof(struct stay));
}

size_t stays_read(const struct buffer *digest, struct stays *out)
{
    if (digest->size < STAYS_HEAD)
        return 0;
    memcpy(out, digest->bytes, STAYS_HEAD);
    size_t size = out->count * sizeof(struct stay);
    if (out->count > STAYS_MAX || digest->size - STAYS_HEAD < size)
        return 0;
    memcpy(out->items, digest->bytes + STAYS_HEAD, size);
    return STAYS_HEAD + size;
}

double stays_rank(const struct stays *stays)
{
    double rank = 0;
    for (size_t i = 0; i < stays->count; i++) {
        for (int axis = 0; axis < STATE_AXES; axis++)
            rank += (double)stays->items[i].share * stays->items[i].state[axis];
    }
    return rank;
}
