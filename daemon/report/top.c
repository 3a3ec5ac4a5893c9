#include "daemon/report/top.h"

#include <stdlib.h>

struct ranked {
    double weight;
    size_t index;
};

bool top_keeps(const struct top *top, int64_t row)
{
    for (size_t i = 0; i < top->kept_count; i++) {
        if (top->kept[i] == row)
            return true;
    }
    return false;
}

static int heaviest_first(const void *left, const void *right)
{
    const struct ranked *a = left, *b = right;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

/* `room` is how many more children each item may bring along. */
static void require_heaviest(struct top_item *items, const struct ranked *order, uint8_t *room,
                             size_t count, size_t each_kind)
{
    size_t seen[KIND_COUNT] = {0};
    for (size_t i = 0; i < count; i++) {
        struct top_item *item = &items[order[i].index];
        item->required |= seen[item->kind]++ < each_kind;
        room[order[i].index] = item->required && item->with_parts ? TOP_PARTS : 0;
    }
    for (size_t i = 0; i < count; i++) {
        struct top_item *item = &items[order[i].index];
        if (item->parent != TOP_NONE && room[item->parent] > 0) {
            room[item->parent]--;
            item->required = true;
        }
    }
}

static void give_places(struct top_item *items, size_t count)
{
    for (size_t i = count; i-- > 0;) {
        if (items[i].required && items[i].parent != TOP_NONE)
            items[items[i].parent].required = true;
    }
    for (size_t i = 0, next = 0; i < count; i++)
        items[i].place = items[i].required ? next++ : TOP_NONE;
}

bool top_choose(struct top_item *items, size_t count, size_t each_kind)
{
    struct ranked *order = calloc(count + 1, sizeof *order);
    uint8_t *room = calloc(count + 1, sizeof *room);
    bool ok = order && room;
    if (ok) {
        for (size_t i = 0; i < count; i++)
            order[i] = (struct ranked){items[i].weight, i};
        qsort(order, count, sizeof *order, heaviest_first);
        require_heaviest(items, order, room, count, each_kind);
        give_places(items, count);
    }
    free(order);
    free(room);
    return ok;
}
