#include "daemon/analysis/profile/ramp.h"

#include <math.h>

#include "daemon/analysis/stats.h"

#define CLEAR_OF_NOISE 7.0 /* standard errors; the fit is the best of thousands */

double ramp_phase(const struct ramp *ramp, size_t point)
{
    return fmin(1, fmax(0, ((double)point - (double)ramp->from) / (double)(ramp->to - ramp->from)));
}

/* Running sums of the centred values, plain and times their index, fit any ramp in a few steps. */
struct sums {
    double plain[CURVE_MAX_POINTS + 1], indexed[CURVE_MAX_POINTS + 1];
    size_t count;
};

static struct ramp fit_ramp(const struct sums *sums, size_t from, size_t to)
{
    double count = (double)sums->count, width = (double)(to - from), after = count - (double)to;
    double phase = (width - 1) / 2 + after;
    double squares = (width - 1) * (2 * width - 1) / (6 * width) + after;
    double sloping = sums->indexed[to] - sums->indexed[from] -
                     (double)from * (sums->plain[to] - sums->plain[from]);
    double product = sloping / width + sums->plain[sums->count] - sums->plain[to];
    double weight = squares - phase * phase / count;
    return (struct ramp){from, to, product / weight, weight};
}

double ramp_explains(const struct ramp *ramp)
{
    return ramp->change * ramp->change * ramp->weight;
}

struct ramp ramp_fit(const struct curve *curve, size_t widest)
{
    struct sums sums = {.count = curve->count};
    double mean = stats_mean(curve->values, curve->count);
    for (size_t i = 0; i < curve->count; i++) {
        sums.plain[i + 1] = sums.plain[i] + (curve->values[i] - mean);
        sums.indexed[i + 1] = sums.indexed[i] + (curve->values[i] - mean) * (double)i;
    }
    struct ramp best = fit_ramp(&sums, 0, 1);
    for (size_t from = 0; from < curve->count; from++) {
        for (size_t to = from + 1; to < curve->count && to - from <= widest; to++) {
            struct ramp ramp = fit_ramp(&sums, from, to);
            best = ramp_explains(&ramp) > ramp_explains(&best) ? ramp : best;
        }
    }
    return best;
}

/* Neighbouring residuals are alike, so the error is widened as for an autoregressive process. */
static double ramp_error(const struct curve *curve, const struct ramp *ramp, double noise)
{
    double rest[CURVE_MAX_POINTS], squares = 0, products = 0;
    for (size_t i = 0; i < curve->count; i++)
        rest[i] = curve->values[i] - ramp->change * ramp_phase(ramp, i);
    double mean = stats_mean(rest, curve->count), count = (double)curve->count;
    for (size_t i = 0; i < curve->count; i++) {
        squares += (rest[i] - mean) * (rest[i] - mean);
        products += i ? (rest[i] - mean) * (rest[i - 1] - mean) : 0;
    }
    double likeness = squares > 0 ? fmin(fmax(products / squares, 0), 0.95) : 0;
    double variance = squares / (count - 2) * (1 + likeness) / (1 - likeness);
    return fmax(sqrt(variance), noise) / sqrt(ramp->weight);
}

/* A few points say little of their own noise. */
static double errors_needed(const struct curve *curve)
{
    return fmax(CLEAR_OF_NOISE, stats_t_quantile(1 - 1e-5, (double)curve->count - 2));
}

static double spread_of(const struct curve *curve, size_t first, size_t end, double *median)
{
    double values[CURVE_MAX_POINTS];
    memcpy(values, curve->values + first, (end - first) * sizeof *values);
    *median = stats_median(values, end - first);
    return stats_robust_sd(values, end - first, *median);
}

/* A throttled GPU jitters where a cool one does not, so one side's unrest says little of the other.
 * A long, flat side that the other stays well away from is enough. */
static bool leaves_a_flat(const struct ramp *ramp, const struct curve *curve, double noise)
{
    double before, after, spread_before = spread_of(curve, 0, ramp->from + 1, &before);
    double spread_after = spread_of(curve, ramp->to, curve->count, &after);
    size_t flat = spread_before < spread_after ? ramp->from + 1 : curve->count - ramp->to;
    double step = fabs(after - before);
    return 4 * flat >= curve->count && step >= 2 * fmax(spread_before, spread_after) &&
           step >= errors_needed(curve) * fmax(noise, 2 * fmin(spread_before, spread_after));
}

bool ramp_is_real(const struct ramp *ramp, const struct curve *curve, double noise)
{
    return fabs(ramp->change) >= errors_needed(curve) * ramp_error(curve, ramp, noise) ||
           leaves_a_flat(ramp, curve, noise);
}
