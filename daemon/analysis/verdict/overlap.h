/* overlap: frames of the two sides that were matched with each other, and what they say. */
#ifndef GEAR_OVERLAP_H
#define GEAR_OVERLAP_H
#include "daemon/analysis/verdict/response.h"

#define OVERLAP_SAME_STATE 0.01 /* frames this close count as one state in what is shown */
enum {
    OVERLAP_LEAST_FRAMES = 8, /* fewer are likely all from one moment */
    BAND_COUNT = 40,
};

/* Weighted sums. Zero is empty. */
struct overlap {
    double weight;
    double ns[SIDES];
    struct state states[SIDES];
    double rank_squares[SIDES];
    struct range effect; /* of state on the candidate, against the baseline */
    double effect_weight;
};

/* One side of a match. */
struct matched {
    const struct state *state;
    double ns;
};

static inline void overlap_add_side(struct overlap *overlap, enum side side, struct matched matched,
                                    double weight)
{
    overlap->ns[side] += weight * matched.ns;
    overlap->rank_squares[side] += weight * square(state_rank(matched.state));
    state_add(&overlap->states[side], matched.state, weight);
}

/* Inline, because matching calls it for every cell at every degree of strictness. */
static inline void overlap_add(struct overlap *overlap, struct matched baseline,
                               struct matched candidate, double weight)
{
    struct range effect = state_effect(baseline.state, candidate.state);
    double cost = weight * (baseline.ns + candidate.ns);
    overlap_add_side(overlap, BASELINE, baseline, weight);
    overlap_add_side(overlap, CANDIDATE, candidate, weight);
    overlap->weight += weight;
    overlap->effect.low += cost * effect.low;
    overlap->effect.high += cost * effect.high;
    overlap->effect_weight += cost;
}

void overlap_merge(struct overlap *overlap, const struct overlap *more);

/* Whether a ratio can be taken. */
bool overlap_has_cost(const struct overlap *overlap);

/* How the gap in state between the matched frames was crossed. */
enum bridge {
    BRIDGE_NONE, /* there was none to speak of */
    BRIDGE_CURVE,
    BRIDGE_BOUND,
};

/* The change at equal state, but for the noise of the frames. `curves` may be NULL. */
struct estimate overlap_change(const struct overlap *overlap, const struct responses *curves,
                               enum bridge *bridge);

/* Results for each state that the sides share. Bands are 5% of speed wide. */
struct bands {
    struct state fastest; /* the middle of the first band */
    struct band {
        struct state state;
        double ns[SIDES], frames[SIDES];
        struct range change;
        double weight;
    } items[BAND_COUNT]; /* weighted sums */
};

size_t bands_index(const struct bands *bands, const struct state *a, const struct state *b);

/* Adds one pair of runs' result for a band. */
void bands_add(struct bands *bands, size_t index, const struct overlap *overlap,
               const struct sketch *pair[SIDES], const double frames[SIDES], struct spread noise);

/* What one pair of runs says of the change in a series' body. */
struct outcome {
    struct estimate estimate;
    struct spread jitter; /* the least that its spread could be */
    double frames[SIDES]; /* used */
    double swing;
    enum bridge bridge;
    bool replayed;
};

/* The error that the gauges bring into matched frames, or into the means of whole runs. */
struct spread overlap_gauge_error(const struct sketch *pair[SIDES], bool whole);

#endif
