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
    double stretches_per_point;
    struct overlap tallies[RINGS][NOISE_BATCHES];
    struct overlap rings[RINGS], stretches[NOISE_BATCHES], bands[BAND_COUNT];
    double slope; /* of the pairs' ratios on their steps */
    struct responses curves;
};

static int64_t view_of(const struct sketch *sketch, size_t point)
{
    return sketch->take->reel.frames[sketch->body.slots[point]] - sketch->take->replay_frame;
}

/* The state is NULL where the gauge does not know it. */
static inline struct matched frame_of(const struct sketch *sketch, size_t point, bool *settled)
{
    const struct gauge *gauge = &sketch->take->gauge;
    const struct cell *cell = sketch->cells[0].cell;
    if (sketch->gauged) {
        uint16_t index = gauge->cell_of[sketch->body.slots[point]];
        cell = index == NO_CELL ? NULL : &gauge->cells[index];
    }
    *settled &= cell && cell->settled;
    return (struct matched){cell ? &cell->state : NULL, sketch->body.ns[point]};
}

static uint8_t ring_of(double distance)
{
    uint8_t ring = 0;
    while (ring < RINGS - 1 && distance > FIRST_RING * (1U << ring))
        ring++;
    return ring;
}

/* Consecutive pairs in the same two states, which are tallied together. */
struct streak {
    struct matched sums[SIDES];
    double pairs;
    size_t stretch;
    uint8_t ring;
};

static void end_streak(struct pairing *pairing, const struct streak *streak,
                       const struct bands *bands)
{
    struct matched x = streak->sums[BASELINE], y = streak->sums[CANDIDATE];
    if (streak->pairs == 0)
        return;
    x.ns /= streak->pairs;
    y.ns /= streak->pairs;
    overlap_add(&pairing->tallies[streak->ring][streak->stretch], x, y, streak->pairs);
    if (streak->ring <= SAME_STATE_RING)
        overlap_add(&pairing->bands[bands_index(bands, x.state, y.state)], x, y, streak->pairs);
}

static void add_pair(struct pairing *pairing, size_t i, size_t k, const struct bands *bands,
                     struct streak *streak)
{
    const struct sketch *a = pairing->sketches[BASELINE], *b = pairing->sketches[CANDIDATE];
    bool settled = true;
    struct matched x = frame_of(a, i, &settled), y = frame_of(b, k, &settled);
    if (!x.state || !y.state)
        return;
    size_t stretch = (size_t)((double)(i + k) * pairing->stretches_per_point);
    if (x.state != streak->sums[BASELINE].state || y.state != streak->sums[CANDIDATE].state ||
        stretch != streak->stretch) {
        end_streak(pairing, streak, bands);
        *streak = (struct streak){.sums = {{x.state, 0}, {y.state, 0}},
                                  .stretch = stretch,
                                  .ring = settled ? ring_of(state_distance(x.state, y.state))
                                                  : RINGS - 1};
    }
    streak->sums[BASELINE].ns += x.ns;
    streak->sums[CANDIDATE].ns += y.ns;
    streak->pairs++;
    float step = (float)(state_rank(y.state) - state_rank(x.state));
    pairing->pairs[pairing->count++] =
        (struct frame_pair){{(float)x.ns, (float)y.ns}, step, streak->ring};
}

static void pair_frames(struct pairing *pairing, const struct bands *bands)
{
    const struct sketch *a = pairing->sketches[BASELINE], *b = pairing->sketches[CANDIDATE];
    struct streak streak = {0};
    pairing->stretches_per_point = NOISE_BATCHES / (double)(a->body.count + b->body.count);
    for (size_t i = 0, k = 0; i < a->body.count && k < b->body.count;) {
        int64_t lead = view_of(b, k) - view_of(a, i);
        if (lead == 0)
            add_pair(pairing, i, k, bands, &streak);
        i += lead >= 0;
        k += lead <= 0;
    }
    end_streak(pairing, &streak, bands);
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

    struct overlap all = within(pairing, RINGS - 1);
    size_t shorter = most < pair[CANDIDATE]->body.count ? most : pair[CANDIDATE]->body.count;
    if (pairing->count >= LEAST_PAIRS && 2 * pairing->count >= shorter && overlap_has_cost(&all))
        *outcome = best_outcome(pairing, bands);
    pool_rewind(pool, used);
    return true;
}
