#include "daemon/analysis/verdict/sketch.h"

#include <math.h>
#include <string.h>

#include "daemon/analysis/stats.h"
#include "daemon/analysis/verdict/trend.h"

enum {
    FRAMES_IN_FLIGHT = 8, /* timings arrive late, so a recording's ends may lack this many */
    LANES = 4,
};

static const struct cell UNKNOWN_STATE = {0};

static bool runs_in_every_frame(const struct costs *costs, size_t slot_count)
{
    size_t missing = costs->frames - costs->count - costs->lost;
    size_t at_ends = costs->slots[0] + (slot_count - 1 - costs->slots[costs->count - 1]);
    return missing == 0 ||
           (missing <= at_ends && missing <= FRAMES_IN_FLIGHT && missing * 8 <= costs->frames);
}

static struct estimate measure_rate(struct sketch *sketch)
{
    const struct costs *costs = &sketch->body;
    size_t slot_count = sketch->take->reel.count;
    sketch->rate = 1;
    if (runs_in_every_frame(costs, slot_count))
        return (struct estimate){0};

    struct recurrence runs = {0};
    for (size_t i = 0; i < costs->count; i++)
        recurrence_add(&runs, costs->slots[i], 1);
    double ran = (double)(costs->count + costs->lost), frames = (double)costs->frames;
    sketch->rate = ran / frames;
    /* Any sample that the client dropped may have been one of these. */
    double at_most = fmin(ran + (double)sketch->take->run->head.lost, frames) / frames;
    return (struct estimate){{log(sketch->rate), log(at_most)},
                             recurrence_error(&runs, slot_count)};
}

static void separate_spikes(struct sketch *sketch, const struct costs *costs)
{
    sketch->spikes = spikes_remove_if_any(costs, sketch->body.ns);
    if (sketch->spikes.events.count == 0)
        sketch->body.ns = costs->ns;
    sketch->body_ns = stats_mean(sketch->body.ns, costs->count);
    if (sketch->body_ns > 0 || sketch->spikes.events.count == 0)
        return;
    /* Zero but for its spikes: then they are the body. */
    sketch->body.ns = costs->ns;
    sketch->body_ns = stats_mean(costs->ns, costs->count);
    sketch->spikes = (struct spikes){0};
}

static void measure_scale(struct sketch *sketch)
{
    size_t count = sketch->body.count;
    double spikes_ns = sketch->spikes.events.total / (double)count;
    double factor = spikes_ns > 0 ? log1p(spikes_ns / sketch->body_ns) : 0;
    sketch->scale = measure_rate(sketch);
    sketch->mean_ns = (sketch->body_ns + spikes_ns) * sketch->rate;
    if (!sketch->spikes.recurring) {
        sketch->stray = factor;
        return;
    }
    struct spread error = recurrence_error(&sketch->spikes.events, count);
    sketch->recurring = factor;
    sketch->scale.range.low += factor;
    sketch->scale.range.high += factor;
    sketch->scale.spread =
        spread_sum(sketch->scale.spread, spread_scaled(error, square(-expm1(-factor))));
}

/* Neighbouring frames mostly share a cell. They go to separate sums, so that one addition need not
 * wait for the last. */
static void sum_cells(struct sketch *sketch)
{
    const struct gauge *gauge = &sketch->take->gauge;
    const struct costs body = sketch->body;
    const uint16_t *cell_of = gauge->cell_of;
    double sums_ns[GAUGE_MAX_CELLS][LANES];
    uint32_t counts[GAUGE_MAX_CELLS][LANES];
    memset(sums_ns, 0, gauge->cell_count * sizeof *sums_ns);
    memset(counts, 0, gauge->cell_count * sizeof *counts);
    for (size_t i = 0; i < body.count; i++) {
        uint16_t cell = cell_of[body.slots[i]];
        if (cell != NO_CELL) {
            counts[cell][i % LANES]++;
            sums_ns[cell][i % LANES] += body.ns[i];
        }
    }
    for (size_t i = 0; i < gauge->cell_count; i++) {
        double frames = 0, sum_ns = 0;
        for (size_t lane = 0; lane < LANES; lane++) {
            frames += counts[i][lane];
            sum_ns += sums_ns[i][lane];
        }
        if (frames > 0)
            sketch->cells[sketch->cell_count++] =
                (struct cell_cost){&gauge->cells[i], frames, sum_ns / frames};
    }
}

/* For each cell of the gauge, one over the cost to expect there; 0 for those left out. */
static void expect_costs(const struct sketch *sketch, bool settled_only, double *per_expected)
{
    const struct gauge *gauge = &sketch->take->gauge;
    struct cell_cost cells[GAUGE_MAX_CELLS];
    double expected_ns[GAUGE_MAX_CELLS];
    size_t count = sketch_cells(sketch, settled_only, cells);
    memset(per_expected, 0, gauge->cell_count * sizeof *per_expected);
    if (count == 0)
        return;
    trend_fit(cells, count, expected_ns);
    for (size_t i = 0; i < count; i++)
        per_expected[cells[i].cell - gauge->cells] =
            1 / (expected_ns[i] > 0 ? expected_ns[i] : sketch->body_ns);
}

/* `room` holds two values for each frame. */
static void measure_gauged_noise(struct sketch *sketch, double *room)
{
    const struct costs body = sketch->body;
    const uint16_t *cell_of = sketch->take->gauge.cell_of;
    double per_expected[GAUGE_MAX_CELLS], per_settled[GAUGE_MAX_CELLS],
        *settled = room + body.count;
    expect_costs(sketch, false, per_expected);
    expect_costs(sketch, true, per_settled);
    size_t count = 0, settled_count = 0;
    for (size_t i = 0; i < body.count; i++) {
        uint16_t cell = cell_of[body.slots[i]];
        if (cell == NO_CELL)
            continue;
        room[count++] = body.ns[i] * per_expected[cell] - 1;
        settled[settled_count] = body.ns[i] * per_settled[cell] - 1;
        settled_count += per_settled[cell] > 0;
    }
    sketch->noise = noise_measure(room, count);
    sketch->settled_noise = noise_measure(settled, settled_count);
}

static void measure_plain_noise(struct sketch *sketch, double *deviations)
{
    size_t count = sketch->body.count;
    double per_mean = 1 / sketch->body_ns;
    for (size_t i = 0; i < count; i++)
        deviations[i] = sketch->body.ns[i] * per_mean - 1;
    sketch->noise = noise_measure(deviations, count);
    sketch->cells[sketch->cell_count++] =
        (struct cell_cost){&UNKNOWN_STATE, (double)count, sketch->body_ns};
}

bool sketch_make(const struct take *take, const struct costs *costs, bool gauged, struct pool *pool,
                 struct sketch *out)
{
    double *deviations;
    *out = (struct sketch){.take = take, .body = *costs, .raw_ns = costs->ns};
    if (!POOL_TAKE(pool, out->body.ns, costs->count) ||
        !POOL_TAKE(pool, out->cells, take->gauge.cell_count + 1) ||
        !POOL_TAKE(pool, deviations, 2 * costs->count))
        return false;

    separate_spikes(out, costs);
    measure_scale(out);
    if (gauged && take->gauge.cell_count > 0)
        sum_cells(out);
    out->gauged = out->body_ns > 0 && out->cell_count > 0;
    if (out->gauged)
        measure_gauged_noise(out, deviations);
    else if (out->body_ns > 0)
        measure_plain_noise(out, deviations);
    pool_rewind(pool, pool->used - 1);
    return true;
}

size_t sketch_cells(const struct sketch *sketch, bool settled_only, struct cell_cost *out)
{
    size_t count = 0;
    for (size_t i = 0; i < sketch->cell_count; i++) {
        if (sketch->cells[i].cell->settled || !settled_only)
            out[count++] = sketch->cells[i];
    }
    return count;
}

double sketch_level(const struct sketch *sketch)
{
    return log(sketch->body_ns) + range_middle(sketch->scale.range);
}

struct estimate sketch_scale_change(const struct sketch *pair[SIDES])
{
    const struct estimate *a = &pair[BASELINE]->scale, *b = &pair[CANDIDATE]->scale;
    return (struct estimate){range_minus(b->range, a->range), spread_sum(a->spread, b->spread)};
}
