#include "daemon/analysis/verdict/matching.h"

#include <math.h>

#define FIRST_REACH 0.004
#define REACH_GROWTH 1.5
#define REACH_STEPS 18 /* up to a state 30 times as slow */
#define ENOUGH_MATCHED 0.95
#define SHARP_ENOUGH 0.014 /* a width that matching across a gap would not better */
#define MOMENT_FRAMES 4
#define NOTHING 1e-9 /* of a run: what rounding leaves of a cell that was used up */

/* Walks a sketch's cells from fast to slow. */
struct walker {
    const struct cell_cost *cell, *end;
    bool settled_only;
    double frames; /* in all the cells that it will visit */
    double left;   /* the share of them that the current cell has yet to give */
};

static inline void walk_to_next(struct walker *walker, const struct cell_cost *from)
{
    for (walker->cell = from; walker->cell < walker->end; walker->cell++) {
        if (walker->cell->cell->settled || !walker->settled_only) {
            walker->left = walker->cell->frames / walker->frames;
            return;
        }
    }
}

static struct walker walk(const struct sketch *sketch, bool settled_only)
{
    struct walker walker = {.end = sketch->cells + sketch->cell_count,
                            .settled_only = settled_only};
    for (const struct cell_cost *cost = sketch->cells; cost < walker.end; cost++)
        walker.frames += cost->cell->settled || !settled_only ? cost->frames : 0;
    walk_to_next(&walker, sketch->cells);
    return walker;
}

static struct matched matched_at(const struct walker *walker)
{
    return (struct matched){&walker->cell->cell->state, walker->cell->mean_ns};
}

static inline void use_up(struct walker *walker, double share)
{
    walker->left -= share;
    if (walker->left < NOTHING)
        walk_to_next(walker, walker->cell + 1);
}

/* Matches equal shares of the two runs, as much as lies within `reach`. With `bands`, there is an
 * overlap for each band; otherwise one. */
static void match_cells(struct walker a, struct walker b, double reach, const struct bands *bands,
                        struct overlap *restrict overlaps)
{
    while (a.cell < a.end && b.cell < b.end) {
        struct matched x = matched_at(&a), y = matched_at(&b);
        double share = a.left < b.left ? a.left : b.left,
               lead = state_rank(y.state) - state_rank(x.state);
        if (state_distance(x.state, y.state) <= reach) {
            overlap_add(&overlaps[bands ? bands_index(bands, x.state, y.state) : 0], x, y, share);
            use_up(&a, share);
            use_up(&b, share);
        } else {
            use_up(&a, lead >= 0 ? INFINITY : 0);
            use_up(&b, lead <= 0 ? INFINITY : 0);
        }
    }
}

/* A handful of frames come from a moment or two, at which the gauge may have been as far off as it
 * is anywhere in the run. */
static struct spread error_of_few_moments(const struct sketch *sketch, double share)
{
    double frames = share * (double)sketch->settled_noise.count;
    return spread_allowance(sqrt(sketch->noise.variance) * MOMENT_FRAMES / frames);
}

static struct outcome describe(const struct sketch *pair[SIDES], const struct overlap *overlap,
                               const struct responses *curves, bool whole)
{
    struct outcome outcome = {0};
    outcome.estimate = overlap_change(overlap, curves, &outcome.bridge);
    outcome.estimate.spread = spread_sum(outcome.estimate.spread, overlap_gauge_error(pair, whole));
    outcome.jitter = outcome.estimate.spread;
    for (int side = 0; side < SIDES; side++) {
        const struct noise *noise = whole ? &pair[side]->noise : &pair[side]->settled_noise;
        double share = fmin(overlap->weight, 1);
        outcome.estimate.spread = spread_sum(outcome.estimate.spread, noise_of_mean(noise, share));
        if (!whole)
            outcome.estimate.spread =
                spread_sum(outcome.estimate.spread, error_of_few_moments(pair[side], share));
        outcome.jitter =
            spread_sum(outcome.jitter, spread_scaled(noise_of_jitter(noise), 1 / share));
        outcome.frames[side] =
            whole ? (double)pair[side]->body.count : share * (double)noise->count;
        outcome.swing = fmax(outcome.swing, pair[side]->noise.swing);
    }
    return outcome;
}

static struct outcome compare_whole(const struct sketch *pair[SIDES],
                                    const struct responses *curves)
{
    struct overlap overlap = {0};
    match_cells(walk(pair[BASELINE], false), walk(pair[CANDIDATE], false), INFINITY, NULL,
                &overlap);
    return describe(pair, &overlap, curves, true);
}

static void compare_in_bands(const struct sketch *pair[SIDES], struct walker a, struct walker b,
                             struct bands *bands)
{
    struct overlap overlaps[BAND_COUNT] = {0};
    match_cells(a, b, OVERLAP_SAME_STATE, bands, overlaps);
    for (size_t i = 0; i < BAND_COUNT; i++) {
        double share = fmin(overlaps[i].weight, 1);
        if (share == 0)
            continue;
        struct spread noise = spread_sum(noise_of_mean(&pair[BASELINE]->settled_noise, share),
                                         noise_of_mean(&pair[CANDIDATE]->settled_noise, share));
        bands_add(bands, i, &overlaps[i], pair, (double[]){share * a.frames, share * b.frames},
                  noise);
    }
}

/* In a changing scene, frames picked for their state would also be picked for their view. */
static bool can_pick_frames(const struct sketch *sketch)
{
    return sketch->settled_noise.count >= OVERLAP_LEAST_FRAMES &&
           !noise_wanders(&sketch->settled_noise);
}

struct outcome matching_compare(const struct sketch *pair[SIDES], const struct responses *curves,
                                struct bands *bands)
{
    struct outcome whole = compare_whole(pair, curves), best = whole;
    if (!can_pick_frames(pair[BASELINE]) || !can_pick_frames(pair[CANDIDATE]))
        return whole;

    struct walker a = walk(pair[BASELINE], true), b = walk(pair[CANDIDATE], true);
    double matched = 0;
    for (int step = 0; matched < ENOUGH_MATCHED && step < REACH_STEPS; step++) {
        double reach = FIRST_REACH * pow(REACH_GROWTH, step);
        if (reach > OVERLAP_SAME_STATE && estimate_width(best.estimate) < SHARP_ENOUGH)
            break;
        struct overlap overlap = {0};
        match_cells(a, b, reach, NULL, &overlap);
        bool grew = overlap.weight > matched + NOTHING;
        matched = overlap.weight;
        if (!grew || matched * fmin(a.frames, b.frames) < OVERLAP_LEAST_FRAMES - 1e-6 ||
            !overlap_has_cost(&overlap))
            continue;
        struct outcome part = describe(pair, &overlap, curves, false);
        if (estimate_improves(part.estimate, whole.estimate) &&
            estimate_width(part.estimate) < estimate_width(best.estimate))
            best = part;
    }
    compare_in_bands(pair, a, b, bands);
    return best;
}
