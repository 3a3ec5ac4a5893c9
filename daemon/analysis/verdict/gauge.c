#include "daemon/analysis/verdict/gauge.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/analysis/verdict/axis.h"
#include "daemon/analysis/verdict/key.h"

#define CELL_WIDTH                                                                                 \
    0.004 /* half a step of a GPU's clock; doubled until the cells are few enough                  \
           */

enum {
    TABLE_SIZE = 4 * GAUGE_MAX_CELLS,
};

struct sorter {
    const struct axis *axes;
    size_t axis_count;
    struct state origin; /* of the grid: the first known state, so that no unit is favoured */
    double per_width;
    uint64_t keys[TABLE_SIZE];
    uint16_t cells[TABLE_SIZE];
};

/* The slot's state as a cell of one frame, or of none if it is unknown. */
static inline struct cell read_slot(const struct sorter *sorter, size_t slot)
{
    struct cell one = {.frames = 1, .settled = true};
    for (size_t i = 0; i < sorter->axis_count; i++) {
        one.state.axes[i] = sorter->axes[i].slowness[slot];
        one.settled &= sorter->axes[i].settled[slot];
        one.frames = isnan(one.state.axes[i]) ? 0 : one.frames;
    }
    return one;
}

static inline bool repeats_previous(const struct sorter *sorter, size_t slot)
{
    bool same = true;
    for (const struct axis *axis = sorter->axes; axis < sorter->axes + sorter->axis_count; axis++)
        same &= (axis->slowness[slot] == axis->slowness[slot - 1]) &
                (axis->settled[slot] == axis->settled[slot - 1]);
    return same;
}

/* The cell for this frame, which is made if it is new. NO_CELL if there is no room for it. */
static inline uint16_t find_cell(struct sorter *sorter, const struct cell *one, struct gauge *gauge)
{
    const double positive = 1e6 + 0.5; /* so that the cast rounds */
    uint64_t key = key_add_number(KEY_START, one->settled);
    if (gauge->cell_count == 0)
        sorter->origin = one->state;
    for (size_t i = 0; i < sorter->axis_count; i++) {
        double line = (one->state.axes[i] - sorter->origin.axes[i]) * sorter->per_width;
        key = key_add_number(key, (uint64_t)(int64_t)(line + positive));
    }
    size_t at = key % TABLE_SIZE;
    while (sorter->cells[at] != NO_CELL && sorter->keys[at] != key)
        at = (at + 1) % TABLE_SIZE;
    if (sorter->cells[at] == NO_CELL && gauge->cell_count < GAUGE_MAX_CELLS) {
        sorter->keys[at] = key;
        sorter->cells[at] = (uint16_t)gauge->cell_count;
        gauge->cells[gauge->cell_count++] = (struct cell){.settled = one->settled};
    }
    return sorter->cells[at];
}

/* Leaves the sum of its frames' states in each cell. False if the cells ran out. */
static bool sort_frames(struct sorter *sorter, size_t slots, struct gauge *gauge)
{
    memset(sorter->cells, 0xff, sizeof sorter->cells);
    gauge->cell_count = 0;
    for (size_t slot = 0, end; slot < slots; slot = end) {
        struct cell one = read_slot(sorter, slot);
        uint16_t cell = one.frames ? find_cell(sorter, &one, gauge) : NO_CELL;
        if (one.frames && cell == NO_CELL)
            return false;
        for (end = slot; end == slot || (end < slots && repeats_previous(sorter, end)); end++)
            gauge->cell_of[end] = cell;
        if (cell != NO_CELL) {
            state_add(&gauge->cells[cell].state, &one.state, (double)(end - slot));
            gauge->cells[cell].frames += end - slot;
        }
    }
    return true;
}

struct numbered_cell {
    struct cell cell;
    size_t number;
};

static int fast_first(const void *left, const void *right)
{
    const struct numbered_cell *a = left, *b = right;
    double gap = state_rank(&a->cell.state) - state_rank(&b->cell.state);
    return gap != 0 ? (gap > 0) - (gap < 0) : (a->number > b->number) - (a->number < b->number);
}

static void rename_cells(const struct gauge *gauge, const uint16_t *renamed, size_t slots)
{
    uint16_t *cell_of = gauge->cell_of, after = NO_CELL;
    uint8_t *steady = gauge->steady;
    for (size_t slot = slots, last = slots - 1; slot-- > 0;) {
        uint16_t cell = cell_of[slot];
        last = cell == after ? last : slot;
        after = cell;
        steady[slot] = (uint8_t)(last - slot < UINT8_MAX ? last - slot : UINT8_MAX);
        cell_of[slot] = cell == NO_CELL ? NO_CELL : renamed[cell];
    }
}

static void order_cells(struct gauge *gauge, size_t slots)
{
    struct numbered_cell order[GAUGE_MAX_CELLS];
    uint16_t renamed[GAUGE_MAX_CELLS] = {0};
    for (size_t i = 0; i < gauge->cell_count; i++) {
        struct cell *cell = &gauge->cells[i];
        cell->state = state_divided(cell->state, (double)cell->frames);
        gauge->known += (double)cell->frames / (double)slots;
        order[i] = (struct numbered_cell){*cell, i};
    }
    qsort(order, gauge->cell_count, sizeof *order, fast_first);
    for (size_t i = 0; i < gauge->cell_count; i++) {
        gauge->cells[i] = order[i].cell;
        renamed[order[i].number] = (uint16_t)i;
    }
    rename_cells(gauge, renamed, slots);
}

static bool read_axis(const struct reel *reel, const struct instruments *instruments, size_t index,
                      struct pool *scratch, struct axis *axis)
{
    if (!POOL_TAKE(scratch, axis->slowness, reel->count) ||
        !POOL_TAKE(scratch, axis->settled, reel->count))
        return false;
    const char *probe = instruments->probes[index];
    if (probe)
        return axis_from_probe(reel, instruments_find_probe(reel->run, probe), scratch, axis);
    axis_from_readings(reel, instruments->fields[index], axis);
    return true;
}

bool gauge_make(const struct reel *reel, const struct instruments *instruments, struct pool *pool,
                struct pool *scratch, struct gauge *out)
{
    size_t used = scratch->used;
    struct axis axes[STATE_AXES] = {0};
    *out = (struct gauge){0};
    if (!POOL_TAKE(pool, out->cells, GAUGE_MAX_CELLS) ||
        !POOL_TAKE(pool, out->cell_of, reel->count) || !POOL_TAKE(pool, out->steady, reel->count))
        return false;
    for (size_t i = 0; i < instruments->count; i++) {
        if (!read_axis(reel, instruments, i, scratch, &axes[i]))
            return false;
        out->frame_error = fmax(out->frame_error, axes[i].frame_error);
        out->mean_error = fmax(out->mean_error, axes[i].mean_error);
    }

    struct sorter sorter = {
        .axes = axes, .axis_count = instruments->count, .per_width = 1 / CELL_WIDTH};
    while (!sort_frames(&sorter, reel->count, out))
        sorter.per_width /= 2;
    order_cells(out, reel->count);
    pool_rewind(scratch, used);
    return true;
}
