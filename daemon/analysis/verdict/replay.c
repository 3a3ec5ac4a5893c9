#include "daemon/analysis/verdict/replay.h"

#include <math.h>

enum {
    RINGS = 8, /* of distance in state: up to 0.5%, 1%, 2% and so on; the last has no limit */
    SAME_STATE_RING = 1,
    LEAST_PAIRS = 16,
};

#define FIRST_RING 0.005
#define LEAST_SIGNAL 4     /* times the variance of the gauges' errors */
#define LEAST_MISFIT 0.005 /* a change that varies less along the replay counts as even */

struct frame_pair {
    float ns[SIDES];
    float step; /* in state_rank(), from baseline to candidate */
    uint8_t ring;
};

struct pairing {
    const struct sketch **sketches;
    struct frame_pair *pairs;
    size_t count;
    double *deviations; /* room for one for each pair */
    struct overlap tallies[RINGS][NOISE_BATCHES];
    struct overlap rings[RINGS], stretches[NOISE_BATCHES], bands[BAND_COUNT];
    double slope; /* of the pairs' ratios on their steps */
    struct responses curves;
};

/* What the loop over all frames reads of one side. */
struct footage {
    const uint32_t *slots;
    const double *ns;
    const int64_t *frames;
    const uint16_t *cell_of; /* NULL if all frames are in the first of `cells` */
    const struct cell *cells;
    int64_t replay_frame;
    size_t count;
};

static struct footage footage_of(const struct sketch *sketch)
{
    const struct take *take = sketch->take;
    return (struct footage){.slots = sketch->body.slots,
                            .ns = sketch->body.ns,
                            .frames = take->reel.frames,
                            .cell_of = sketch->gauged ? take->gauge.cell_of : NULL,
                            .cells = sketch->gauged ? take->gauge.cells : sketch->cells[0].cell,
                            .replay_frame = take->replay_frame,
                            .count = sketch->body.count};
}

static inline int64_t view_of(const struct footage *footage, size_t point)
{
    return footage->frames[footage->slots[point]] - footage->replay_frame;
}

static inline uint16_t cell_at(const struct footage *footage, size_t point)
{
    return footage->cell_of ? footage->cell_of[footage->slots[point]] : 0;
}

/* Moves on to the next two points that show the same view. False if there are none. */
static inline bool find_same_view(const struct footage *a, size_t *i, const struct footage *b,
                                  size_t *k)
{
    while (*i < a->count && *k < b->count) {
        int64_t lead = view_of(b, *k) - view_of(a, *i);
        if (lead == 0)
            return true;
        *i += lead > 0;
        *k += lead < 0;
    }
    return false;
}

static uint8_t ring_of(double distance)
{
    uint8_t ring = 0;
    while (ring < RINGS - 1 && distance > FIRST_RING * (1U << ring))
        ring++;
    return ring;
}

/* Consecutive pairs in the same two cells, which are tallied together. */
struct streak {
    const struct cell *cells[SIDES];
    double sums_ns[SIDES];
    size_t first, stretch;
    float step;
    uint8_t ring;
};

static struct streak begin_streak(const struct cell *x, const struct cell *y, size_t first,
                                  size_t stretch)
{
    return (struct streak){.cells = {x, y},
                           .first = first,
                           .stretch = stretch,
                           .step = (float)(state_rank(&y->state) - state_rank(&x->state)),
                           .ring = x->settled && y->settled
                                       ? ring_of(state_distance(&x->state, &y->state))
                                       : RINGS - 1};
}

static void end_streak(struct pairing *pairing, struct streak streak, size_t end,
                       const struct bands *bands)
{
    double pairs = (double)(end - streak.first);
    if (!streak.cells[BASELINE])
        return;
    struct matched x = {&streak.cells[BASELINE]->state, streak.sums_ns[BASELINE] / pairs};
    struct matched y = {&streak.cells[CANDIDATE]->state, streak.sums_ns[CANDIDATE] / pairs};
    overlap_add(&pairing->tallies[streak.ring][streak.stretch], x, y, pairs);
    if (streak.ring <= SAME_STATE_RING)
        overlap_add(&pairing->bands[bands_index(bands, x.state, y.state)], x, y, pairs);
}

static void pair_frames(struct pairing *pairing, const struct bands *bands)
{
    const struct footage a = footage_of(pairing->sketches[BASELINE]),
                         b = footage_of(pairing->sketches[CANDIDATE]);
    const double stretches_per_point = NOISE_BATCHES / (double)(a.count + b.count);
    struct frame_pair *pairs = pairing->pairs;
    struct streak streak = {0};
    uint16_t last_x = NO_CELL, last_y = NO_CELL;
    size_t count = 0;
    for (size_t i = 0, k = 0; find_same_view(&a, &i, &b, &k); i++, k++) {
        uint16_t x = cell_at(&a, i), y = cell_at(&b, k);
        if (x == NO_CELL || y == NO_CELL)
            continue;
        size_t stretch = (size_t)(int64_t)((double)(int64_t)(i + k) * stretches_per_point);
        if (x != last_x || y != last_y || stretch != streak.stretch) {
            end_streak(pairing, streak, count, bands);
            streak = begin_streak(&a.cells[x], &b.cells[y], count, stretch);
            last_x = x;
            last_y = y;
        }
        streak.sums_ns[BASELINE] += a.ns[i];
        streak.sums_ns[CANDIDATE] += b.ns[k];
        pairs[count++] =
            (struct frame_pair){{(float)a.ns[i], (float)b.ns[k]}, streak.step, streak.ring};
    }
    end_streak(pairing, streak, count, bands);
    pairing->count = count;
}

static void merge_tallies(struct pairing *pairing)
{
    for (size_t ring = 0; ring < RINGS; ring++) {
        for (size_t stretch = 0; stretch < NOISE_BATCHES; stretch++) {
            overlap_merge(&pairing->rings[ring], &pairing->tallies[ring][stretch]);
            overlap_merge(&pairing->stretches[stretch], &pairing->tallies[ring][stretch]);
        }
    }
}

static struct overlap within(const struct pairing *pairing, size_t last_ring)
{
    struct overlap overlap = {0};
    for (size_t ring = 0; ring <= last_ring; ring++)
        overlap_merge(&overlap, &pairing->rings[ring]);
    return overlap;
}

/* How much dearer the candidate's frame is than usual, as a share of the mean frame's cost. */
static double deviation_of(const struct frame_pair *pair, const double per_mean[SIDES],
                           double *size)
{
    double a = pair->ns[BASELINE] * per_mean[BASELINE],
           b = pair->ns[CANDIDATE] * per_mean[CANDIDATE];
    *size = (a + b) / 2;
    return b - a;
}

static double mean_step(const struct overlap *overlap, double per_mean[SIDES])
{
    for (int side = 0; side < SIDES; side++)
        per_mean[side] = overlap->weight / overlap->ns[side];
    return (state_rank(&overlap->states[CANDIDATE]) - state_rank(&overlap->states[BASELINE])) /
           overlap->weight;
}

/* The noise of the pairs within a ring, less what their steps in state explain. */
static struct noise noise_within(const struct pairing *pairing, size_t last_ring)
{
    struct overlap overlap = within(pairing, last_ring);
    double per_mean[SIDES], usual = mean_step(&overlap, per_mean), size;
    size_t count = 0;
    for (const struct frame_pair *pair = pairing->pairs; pair < pairing->pairs + pairing->count;
         pair++) {
        if (pair->ring > last_ring)
            continue;
        double deviation = deviation_of(pair, per_mean, &size);
        pairing->deviations[count++] = deviation - pairing->slope * size * (pair->step - usual);
    }
    return noise_measure(pairing->deviations, count);
}

/* With the scene cancelled, pairs that differ in state show the response to it. Returns the noise
 * of all the pairs. */
static struct noise learn_response(struct pairing *pairing)
{
    struct overlap all = within(pairing, RINGS - 1);
    double per_mean[SIDES], usual = mean_step(&all, per_mean), size, products = 0, squares = 0;
    for (const struct frame_pair *pair = pairing->pairs; pair < pairing->pairs + pairing->count;
         pair++) {
        double deviation = deviation_of(pair, per_mean, &size), step = size * (pair->step - usual);
        products += deviation * step;
        squares += square(step);
    }
    /* Steps that are mostly the gauges' own error would flatten the slope. */
    double least = fmax(square(FIRST_RING / 2),
                        LEAST_SIGNAL * overlap_gauge_error(pairing->sketches, false).variance);
    if (squares < least * all.weight)
        return noise_within(pairing, RINGS - 1);

    pairing->slope = fmin(fmax(products / squares, 0), STATE_MOST_RESPONSE);
    struct noise noise = noise_within(pairing, RINGS - 1);
    double slope_sd = sqrt(fmax(noise.long_run.variance, noise.variance) / squares);
    pairing->curves.items[0] = response_from_slope(pairing->sketches, pairing->slope, slope_sd);
    pairing->curves.count = pairing->curves.items[0].count > 0;
    return noise;
}

static struct outcome describe(const struct pairing *pairing, size_t last_ring,
                               const struct noise *noise)
{
    struct overlap overlap = within(pairing, last_ring);
    struct outcome outcome = {
        .frames = {overlap.weight, overlap.weight}, .swing = noise->swing, .replayed = true};
    outcome.estimate = overlap_change(&overlap, &pairing->curves, &outcome.bridge);
    struct spread state = spread_sum(
        outcome.estimate.spread, overlap_gauge_error(pairing->sketches, last_ring == RINGS - 1));
    outcome.estimate.spread = spread_sum(state, noise_of_mean(noise, 1));
    outcome.jitter = spread_sum(state, noise_of_jitter(noise));
    return outcome;
}

/* The ring that promises the sharpest answer, if pairs scatter by `jitter`. */
static size_t choose_ring(const struct pairing *pairing, double jitter)
{
    size_t best = RINGS - 1;
    double least = INFINITY;
    for (size_t ring = 0; ring < RINGS - 1; ring++) {
        struct overlap overlap = within(pairing, ring);
        if (overlap.weight < LEAST_PAIRS || !overlap_has_cost(&overlap))
            continue;
        enum bridge bridge;
        struct estimate estimate = overlap_change(&overlap, &pairing->curves, &bridge);
        estimate.spread =
            spread_sum(estimate.spread, spread_allowance(sqrt(jitter / overlap.weight)));
        double width = estimate_width(estimate);
        if (width < least) {
            least = width;
            best = ring;
        }
    }
    return best;
}

/* Part of a replay speaks for the whole only if no stretch of it shows another change, as it would
 * if a shader were dearer only where water is in view, or if the scenes were not the same. */
static bool holds_throughout(const struct pairing *pairing, struct range change, double jitter)
{
    double squares = 0;
    for (size_t i = 0; i < NOISE_BATCHES; i++) {
        const struct overlap *stretch = &pairing->stretches[i];
        enum bridge bridge;
        if (overlap_has_cost(stretch))
            squares += stretch->weight *
                       square(range_distance(overlap_change(stretch, NULL, &bridge).range, change));
    }
    double by_chance = 2 * jitter * NOISE_BATCHES;
    return squares <= by_chance + square(LEAST_MISFIT) * (double)pairing->count;
}

static struct outcome best_outcome(struct pairing *pairing, struct bands *bands)
{
    struct noise all = learn_response(pairing);
    struct outcome whole = describe(pairing, RINGS - 1, &all);
    size_t ring = choose_ring(pairing, all.jitter);
    if (ring == RINGS - 1)
        return whole;

    struct noise noise = noise_within(pairing, ring);
    struct outcome part = describe(pairing, ring, &noise);
    if (!holds_throughout(pairing, part.estimate.range, all.jitter))
        return whole;
    for (size_t i = 0; i < BAND_COUNT; i++) {
        double frames = pairing->bands[i].weight, share = fmin(frames / (double)noise.count, 1);
        if (frames > 0)
            bands_add(bands, i, &pairing->bands[i], pairing->sketches, (double[]){frames, frames},
                      noise_of_mean(&noise, share));
    }
    return estimate_improves(part.estimate, whole.estimate) ? part : whole;
}

bool replay_compare(const struct sketch *pair[SIDES], struct bands *bands, struct pool *pool,
                    struct outcome *outcome)
{
    size_t most = pair[BASELINE]->body.count, used = pool->used;
    struct pairing *pairing;
    if (!POOL_ZEROS(pool, pairing, 1) || !POOL_TAKE(pool, pairing->pairs, most) ||
        !POOL_TAKE(pool, pairing->deviations, most))
        return false;
    pairing->sketches = pair;
    pair_frames(pairing, bands);
    merge_tallies(pairing);

    struct overlap all = within(pairing, RINGS - 1);
    size_t shorter = most < pair[CANDIDATE]->body.count ? most : pair[CANDIDATE]->body.count;
    if (pairing->count >= LEAST_PAIRS && 2 * pairing->count >= shorter && overlap_has_cost(&all))
        *outcome = best_outcome(pairing, bands);
    pool_rewind(pool, used);
    return true;
}
