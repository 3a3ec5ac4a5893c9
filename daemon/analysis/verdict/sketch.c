#include "daemon/analysis/verdict/sketch.h"

#include <math.h>
#include <string.h>

#include "daemon/analysis/stats.h"
#include "daemon/analysis/verdict/arrival.h"
#include "daemon/analysis/verdict/trend.h"

enum {
    LANES = 4,
    STRIDE = 4 * LANES, /* frames that are taken at once, if they share a cell */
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
    sketch->spike_error = spread_scaled(error, square(-expm1(-factor)));
    sketch->scale.spread = spread_sum(sketch->scale.spread, sketch->spike_error);
}

/* The cell that STRIDE frames from `first` on share, or NO_CELL. */
static inline uint16_t shared_cell(const struct gauge *gauge, const struct costs *body,
                                   size_t first)
{
    uint32_t slot = body->slots[first];
    bool shared = first + STRIDE <= body->count &&
                  body->slots[first + STRIDE - 1] - slot <= gauge->steady[slot];
    return shared ? gauge->cell_of[slot] : NO_CELL;
}

/* Neighbouring frames go to separate lanes, so that one addition need not wait for the last. */
struct tally {
    double ns[LANES];
    uint32_t frames[LANES];
};

static void tally_stride(const double *restrict ns, struct tally *restrict tally)
{
#pragma GCC unroll 16
    for (size_t i = 0; i < STRIDE; i++)
        tally->ns[i % LANES] += ns[i];
    tally->frames[0] += STRIDE;
}

static void tally_frames(const struct gauge *gauge, struct costs body, struct tally *tallies)
{
    for (size_t first = 0; first < body.count; first += STRIDE) {
        uint16_t cell = shared_cell(gauge, &body, first);
        if (cell != NO_CELL) {
            tally_stride(body.ns + first, &tallies[cell]);
            continue;
        }
        size_t end = first + STRIDE < body.count ? first + STRIDE : body.count;
        for (size_t i = first; i < end; i++) {
            if ((cell = gauge->cell_of[body.slots[i]]) == NO_CELL)
                continue;
            tallies[cell].frames[i % LANES]++;
            tallies[cell].ns[i % LANES] += body.ns[i];
        }
    }
}

static void sum_cells(struct sketch *sketch)
{
    const struct gauge *gauge = &sketch->take->gauge;
    struct tally tallies[GAUGE_MAX_CELLS];
    memset(tallies, 0, gauge->cell_count * sizeof *tallies);
    tally_frames(gauge, sketch->body, tallies);
    for (size_t i = 0; i < gauge->cell_count; i++) {
        double frames = 0, sum_ns = 0;
        for (size_t lane = 0; lane < LANES; lane++) {
            frames += tallies[i].frames[lane];
            sum_ns += tallies[i].ns[lane];
        }
        if (frames > 0)
            sketch->cells[sketch->cell_count++] =
                (struct cell_cost){&gauge->cells[i], frames, sum_ns / frames};
    }
}

/* Goes through the body's frames, and gives each one's share above the cost to expect. */
struct deviations {
    const struct sketch *sketch;
    size_t next;
    double per_expected[GAUGE_MAX_CELLS]; /* for each cell of the gauge; 0 for those left out */
};

/* Fills in one over the cost to expect in each cell, and counts the frames that are left in. */
static size_t expect_costs(const struct sketch *sketch, bool settled_only, double *per_expected)
{
    const struct gauge *gauge = &sketch->take->gauge;
    struct cell_cost cells[GAUGE_MAX_CELLS];
    double expected_ns[GAUGE_MAX_CELLS];
    size_t count = sketch_cells(sketch, settled_only, cells), frames = 0;
    memset(per_expected, 0, gauge->cell_count * sizeof *per_expected);
    if (count == 0)
        return 0;
    trend_fit(cells, count, expected_ns);
    for (size_t i = 0; i < count; i++) {
        double inverse = 1 / (expected_ns[i] > 0 ? expected_ns[i] : sketch->body_ns);
        per_expected[cells[i].cell - gauge->cells] = inverse;
        frames += inverse > 0 ? (size_t)cells[i].frames : 0;
    }
    return frames;
}

static size_t deviate_stride(const double *restrict ns, double inverse, double *restrict values)
{
    if (!(inverse > 0))
        return 0;
    for (size_t i = 0; i < STRIDE; i++)
        values[i] = ns[i] * inverse - 1;
    return STRIDE;
}

static void next_gauged(void *context, double *values, size_t count)
{
    struct deviations *deviations = context;
    const struct costs body = deviations->sketch->body;
    const struct gauge *gauge = &deviations->sketch->take->gauge;
    const double *per_expected = deviations->per_expected;
    size_t i = deviations->next;
    for (size_t made = 0; made < count;) {
        uint16_t cell = made + STRIDE <= count ? shared_cell(gauge, &body, i) : NO_CELL;
        if (cell != NO_CELL) {
            made += deviate_stride(body.ns + i, per_expected[cell], values + made);
            i += STRIDE;
            continue;
        }
        for (size_t end = i + (count - made < STRIDE ? count - made : STRIDE); i < end; i++) {
            if ((cell = gauge->cell_of[body.slots[i]]) == NO_CELL)
                continue;
            values[made] = body.ns[i] * per_expected[cell] - 1;
            made += per_expected[cell] > 0;
        }
    }
    deviations->next = i;
}

static struct noise gauged_noise(const struct sketch *sketch, bool settled_only)
{
    struct deviations deviations;
    deviations.sketch = sketch;
    deviations.next = 0;
    size_t frames = expect_costs(sketch, settled_only, deviations.per_expected);
    return noise_measure_from((struct noise_source){next_gauged, &deviations}, frames);
}

static void measure_gauged_noise(struct sketch *sketch)
{
    bool all_settled = true;
    for (size_t i = 0; i < sketch->cell_count; i++)
        all_settled &= sketch->cells[i].cell->settled;
    sketch->noise = gauged_noise(sketch, false);
    sketch->settled_noise = all_settled ? sketch->noise : gauged_noise(sketch, true);
}

struct plain_deviations {
    const double *ns;
    double per_mean;
};

static void next_plain(void *context, double *values, size_t count)
{
    struct plain_deviations *deviations = context;
    const struct plain_deviations from = *deviations;
    for (size_t i = 0; i < count; i++)
        values[i] = from.ns[i] * from.per_mean - 1;
    deviations->ns += count;
}

static void measure_plain_noise(struct sketch *sketch)
{
    size_t count = sketch->body.count;
    struct plain_deviations deviations = {sketch->body.ns, 1 / sketch->body_ns};
    sketch->noise = noise_measure_from((struct noise_source){next_plain, &deviations}, count);
    sketch->cells[sketch->cell_count++] =
        (struct cell_cost){&UNKNOWN_STATE, (double)count, sketch->body_ns};
}

bool sketch_make(const struct take *take, const struct costs *costs, bool gauged, struct pool *pool,
                 struct sketch *out)
{
    *out = (struct sketch){.take = take, .body = *costs, .raw_ns = costs->ns};
    if (!POOL_TAKE(pool, out->body.ns, costs->count) ||
        !POOL_TAKE(pool, out->cells, take->gauge.cell_count + 1))
        return false;

    separate_spikes(out, costs);
    measure_scale(out);
    if (gauged && take->gauge.cell_count > 0)
        sum_cells(out);
    out->gauged = out->body_ns > 0 && out->cell_count > 0;
    if (out->gauged)
        measure_gauged_noise(out);
    else if (out->body_ns > 0)
        measure_plain_noise(out);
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
