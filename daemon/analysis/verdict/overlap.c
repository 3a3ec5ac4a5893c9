#include "daemon/analysis/verdict/overlap.h"

#include <math.h>

#define BAND_WIDTH 0.05
#define MEAN_ERROR_FREEDOM 8 /* a mean state's error is judged from a few large jumps */
#define LEAST_GAIN 0.5       /* a curve is used only if it leaves at most this much to the bound */

void overlap_merge(struct overlap *overlap, const struct overlap *more)
{
    for (int side = 0; side < SIDES; side++) {
        overlap->ns[side] += more->ns[side];
        overlap->rank_squares[side] += more->rank_squares[side];
        state_add(&overlap->states[side], &more->states[side], 1);
    }
    overlap->weight += more->weight;
    overlap->effect.low += more->effect.low;
    overlap->effect.high += more->effect.high;
    overlap->effect_weight += more->effect_weight;
}

bool overlap_has_cost(const struct overlap *overlap)
{
    return overlap->ns[BASELINE] > 0 && overlap->ns[CANDIDATE] > 0;
}

static struct crossing crossing_of(const struct overlap *overlap)
{
    struct state means[SIDES];
    double sds[SIDES];
    for (int side = 0; side < SIDES; side++) {
        means[side] = state_divided(overlap->states[side], overlap->weight);
        double variance =
            overlap->rank_squares[side] / overlap->weight - square(state_rank(&means[side]));
        sds[side] = sqrt(fmax(variance, 0));
    }
    double gap = range_width(overlap->effect) / overlap->effect_weight / STATE_MOST_RESPONSE;
    return (struct crossing){means[BASELINE], means[CANDIDATE], gap, sds[BASELINE], sds[CANDIDATE]};
}

struct estimate overlap_change(const struct overlap *overlap, const struct responses *curves,
                               enum bridge *bridge)
{
    struct estimate effect = {.range = {overlap->effect.low / overlap->effect_weight,
                                        overlap->effect.high / overlap->effect_weight}};
    double bound = range_width(effect.range);
    *bridge = bound > OVERLAP_SAME_STATE ? BRIDGE_BOUND : BRIDGE_NONE;
    if (bound > OVERLAP_SAME_STATE / 2 && curves && curves->count > 0) {
        struct crossing crossing = crossing_of(overlap);
        struct estimate learned = responses_effect(curves, &crossing);
        if (range_width(learned.range) < LEAST_GAIN * bound && estimate_improves(learned, effect)) {
            effect = learned;
            *bridge = *bridge == BRIDGE_BOUND ? BRIDGE_CURVE : BRIDGE_NONE;
        }
    }
    double as_matched = log(overlap->ns[CANDIDATE] / overlap->ns[BASELINE]);
    return (struct estimate){range_minus(range_around(as_matched, 0), effect.range), effect.spread};
}

struct spread overlap_gauge_error(const struct sketch *pair[SIDES], bool whole)
{
    double variance = 0;
    for (int side = 0; side < SIDES; side++) {
        const struct gauge *gauge = &pair[side]->take->gauge;
        variance += pair[side]->gauged ? square(whole ? gauge->mean_error : gauge->frame_error) : 0;
    }
    return (struct spread){square(STATE_MOST_RESPONSE) * variance,
                           whole ? MEAN_ERROR_FREEDOM : INFINITY};
}

size_t bands_index(const struct bands *bands, const struct state *a, const struct state *b)
{
    double slowdown =
        (state_steps(&bands->fastest, a).high + state_steps(&bands->fastest, b).high) / 2;
    double index = slowdown / BAND_WIDTH + 0.5;
    return index < BAND_COUNT ? (size_t)index : BAND_COUNT - 1;
}

void bands_add(struct bands *bands, size_t index, const struct overlap *overlap,
               const struct sketch *pair[SIDES], const double frames[SIDES], struct spread noise)
{
    double weight = fmin(frames[BASELINE], frames[CANDIDATE]);
    if (weight < OVERLAP_LEAST_FRAMES || !overlap_has_cost(overlap))
        return;
    enum bridge bridge;
    struct estimate body = overlap_change(overlap, NULL, &bridge);
    body.spread = spread_sum(noise, overlap_gauge_error(pair, false));
    struct range change =
        estimate_interval(estimate_plus(body, sketch_scale_change(pair)), ESTIMATE_RISK);

    struct band *band = &bands->items[index];
    for (int side = 0; side < SIDES; side++) {
        double scale = exp(range_middle(pair[side]->scale.range));
        band->ns[side] += weight * scale * overlap->ns[side] / overlap->weight;
        band->frames[side] += frames[side];
        state_add(&band->state, &overlap->states[side], weight / overlap->weight / SIDES);
    }
    band->change.low += weight * change.low;
    band->change.high += weight * change.high;
    band->weight += weight;
}
