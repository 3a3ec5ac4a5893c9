#include "daemon/analysis/profile/pattern.h"

#include <math.h>

#include "daemon/analysis/profile/ramp.h"
#include "daemon/analysis/stats.h"

enum {
    LEAST_POINTS = 8,
};

#define LEAST_SIDE 0.05    /* of the run; a shorter opening or ending hardly moves a mean */
#define EARLY 0.2          /* of the run: a warm-up is over by then */
#define SUDDEN 0.04        /* of the run: half of a step takes no longer */
#define SWING_TO_NOISE 6.0 /* uncorrelated noise gives 1.35, and correlated noise a few */
#define MOSTLY_RAMP 0.6    /* the share of the variance that makes a curve one move */

/* A running median takes out spikes and a governor's corrections, and leaves steps and slopes. */
static void smooth(const struct curve *curve, const struct timeline *timeline, struct curve *out)
{
    int64_t count = (int64_t)curve->count, length = curve->places[count] - curve->places[0];
    double share = fmin((double)plateaus_correction(timeline) / (double)(length + 1), 0.2);
    int64_t most_reach = most_of(2, (int64_t)(share * (double)count / 2));
    *out = *curve;
    for (int64_t i = 0; i < count; i++) {
        int64_t reach = least_of(most_reach, most_of(least_of(i, count - 1 - i), most_reach / 2));
        int64_t size = 2 * reach + 1, first = least_of(most_of(i - reach, 0), count - size);
        double values[CURVE_MAX_POINTS];
        memcpy(values, curve->values + first, (size_t)size * sizeof *values);
        out->values[i] = stats_median(values, (size_t)size);
    }
}

/* Whether half of the change happens within `width` points, and not by noise. */
static bool leaps(const struct curve *curve, const struct ramp *ramp, size_t width, double noise)
{
    double way = ramp->change > 0 ? 1 : -1;
    for (size_t i = width; i < curve->count; i++)
        if (way * (curve->values[i] - curve->values[i - width]) >=
            fabs(ramp->change) / 2 + 3 * noise)
            return true;
    return ramp->to - ramp->from <= 2 * width;
}

/* Code and clocks that warm up get faster; a chip that warms up gets slower from the start. */
static bool is_warm_up(const struct ramp *ramp, double count)
{
    return (double)ramp->to <= EARLY * count && (ramp->change < 0 || ramp->from < ramp->to / 2);
}

static void take_ramp(const struct curve *curve, struct ramp ramp, double noise,
                      struct pattern *out)
{
    double count = (double)curve->count;
    size_t sudden = (size_t)fmax(2, SUDDEN * count);
    enum shape shape = is_warm_up(&ramp, count)             ? SHAPE_WARM_UP
                       : leaps(curve, &ramp, sudden, noise) ? SHAPE_STEP
                                                            : SHAPE_SLIDE;
    if (shape == SHAPE_STEP)
        ramp = ramp_fit(curve, sudden);
    double middle = (double)(ramp.from + ramp.to + 1) / 2;
    if (fmin(middle, count - middle) < fmax(2, LEAST_SIDE * count) ||
        fabs(ramp.change) < LEAST_SPEED_CHANGE || !ramp_is_real(&ramp, curve, noise))
        return;

    int64_t from = curve->places[ramp.from + 1], to = curve->places[ramp.to];
    out->shape = shape;
    out->change = ramp.change;
    out->moving = shape == SHAPE_STEP ? (struct window){(from + to) / 2, (from + to) / 2}
                                      : (struct window){from, to};
    out->moves = 1;
    for (size_t i = 0; i < curve->count; i++)
        out->phase.values[i] = ramp_phase(&ramp, i);
}

/* Whether the curve moves to and fro between lasting plateaus, and if so their extremes. */
static bool plateaus_alternate(const struct curve *curve, const struct timeline *timeline,
                               double *low, double *high)
{
    struct plateaus plateaus;
    plateaus_find(curve, plateaus_shortest(timeline), &plateaus);
    double rise = 0, fall = 0, spread = INFINITY;
    *low = *high = plateaus.items[0].level;
    for (size_t i = 0; i < plateaus.count; i++) {
        double level = plateaus.items[i].level;
        *low = fmin(*low, level);
        *high = fmax(*high, level);
        rise = fmax(rise, level - *low);
        fall = fmax(fall, *high - level);
        spread = fmin(spread, plateaus.items[i].spread);
    }
    double noise = fmax(spread, curve_noise(curve));
    return fmin(rise, fall) >= fmax(LEAST_SWING, SWING_TO_NOISE * noise);
}

static bool quartiles_differ(const struct curve *curve, double noise, double *low, double *high)
{
    struct window whole = {curve->places[0], curve->places[curve->count]};
    *low = curve_quantile(curve, whole, 0.25);
    *high = curve_quantile(curve, whole, 0.75);
    return *high - *low >= fmax(LEAST_SWING, SWING_TO_NOISE * noise);
}

/* A crossing must get two thirds of the way, so that noise about the middle counts for nothing. */
static void take_swings(const struct curve *curve, double low, double high, struct pattern *out)
{
    double third = (high - low) / 3;
    bool is_high = curve->values[0] > (low + high) / 2;
    int moves = 0;
    for (size_t i = 0; i < curve->count; i++) {
        if (is_high ? curve->values[i] < low + third : curve->values[i] > high - third) {
            is_high = !is_high;
            out->moving =
                (struct window){moves++ ? out->moving.from : curve->places[i], curve->places[i]};
        }
        out->phase.values[i] = is_high;
    }
    if (moves >= 2) {
        out->shape = SHAPE_OSCILLATION;
        out->moves = moves;
        out->change = pattern_response(out, curve).change;
    }
}

void pattern_find(const struct curve *curve, const struct timeline *timeline, struct pattern *out)
{
    *out = (struct pattern){.shape = SHAPE_STEADY, .phase = *curve};
    if (curve->count < LEAST_POINTS)
        return;
    struct curve calm;
    smooth(curve, timeline, &calm);
    struct ramp ramp = ramp_fit(&calm, calm.count);
    double squares = stats_variance(calm.values, calm.count) * (double)(calm.count - 1);
    double low, high, noise = curve_noise(curve);
    if (ramp_explains(&ramp) < MOSTLY_RAMP * squares &&
        (plateaus_alternate(curve, timeline, &low, &high) ||
         quartiles_differ(&calm, noise, &low, &high)))
        take_swings(&calm, low, high, out);
    if (out->shape == SHAPE_STEADY && fabs(ramp.change) >= LEAST_SPEED_CHANGE)
        take_ramp(&calm, ramp, noise, out);
}

struct response pattern_response(const struct pattern *pattern, const struct curve *curve)
{
    double phases[CURVE_MAX_POINTS] = {0}, product = 0, weight = 0, least = 1, most = 0;
    for (size_t i = 0; i < curve->count; i++) {
        phases[i] = curve_at(&pattern->phase, curve_middle(curve, i));
        least = fmin(least, phases[i]);
        most = fmax(most, phases[i]);
    }
    double mean = stats_mean(phases, curve->count);
    for (size_t i = 0; i < curve->count; i++) {
        product += (phases[i] - mean) * curve->values[i];
        weight += (phases[i] - mean) * (phases[i] - mean);
    }
    if (most - least < 0.5)
        return (struct response){NAN, NAN};
    double count = (double)curve->count, change = product / weight;
    double rest = stats_variance(curve->values, curve->count) * (count - 1) - change * product;
    double noise = count > 2 ? sqrt(fmax(rest, 0) / (count - 2)) : INFINITY;
    return (struct response){change, fmax(noise, curve->least_noise) / sqrt(weight)};
}
