#include "daemon/analysis/profile/plateaus.h"

#include <math.h>

#include "common/units.h"
#include "daemon/analysis/stats.h"

/* In standard errors. Each cut is the best of hundreds of places, hence more than the usual two. */
#define CLEAR_OF_NOISE 5.0

struct piece {
    size_t first, count;
    double sum, median, spread;
};

struct pieces {
    const struct curve *curve;
    struct piece items[CURVE_MAX_POINTS];
    size_t count;
    int64_t shortest;
    double noise;
};

static struct window window_of(const struct curve *curve, const struct piece *piece)
{
    return (struct window){curve->places[piece->first], curve->places[piece->first + piece->count]};
}

static bool is_short(const struct pieces *pieces, const struct piece *piece)
{
    struct window window = window_of(pieces->curve, piece);
    return window.to - window.from < pieces->shortest || piece->count < 2;
}

static bool stand_apart(const struct pieces *pieces, const struct piece *a, const struct piece *b)
{
    double error = pieces->noise * sqrt(1 / (double)a->count + 1 / (double)b->count);
    double step = fabs(a->median - b->median);
    return !is_short(pieces, a) && !is_short(pieces, b) && step >= LEAST_SPEED_CHANGE &&
           step >= CLEAR_OF_NOISE * error && step >= 2 * fmax(a->spread, b->spread);
}

/* How much joining two pieces adds to the squared error (Ward's criterion). */
static double joining_cost(const struct piece *a, const struct piece *b)
{
    double step = a->sum / (double)a->count - b->sum / (double)b->count;
    return step * step * (double)(a->count * b->count) / (double)(a->count + b->count);
}

static bool join_closest(struct pieces *pieces)
{
    struct piece *best = NULL, *end = pieces->items + pieces->count;
    double least = INFINITY;
    for (struct piece *one = pieces->items; one + 1 < end && least > 0; one++) {
        double cost = joining_cost(one, one + 1);
        if (cost < least && !stand_apart(pieces, one, one + 1)) {
            best = one;
            least = cost;
        }
    }
    if (!best)
        return false;

    double values[CURVE_MAX_POINTS];
    best->count += best[1].count;
    best->sum += best[1].sum;
    memcpy(values, pieces->curve->values + best->first, best->count * sizeof *values);
    best->median = stats_median(values, best->count);
    best->spread = stats_robust_sd(values, best->count, best->median);
    memmove(best + 1, best + 2, (size_t)(end - best - 2) * sizeof *best);
    pieces->count--;
    return true;
}

void plateaus_find(const struct curve *curve, int64_t shortest, struct plateaus *out)
{
    struct pieces pieces = {.curve = curve, .count = curve->count, .shortest = shortest};
    pieces.noise = curve->count ? curve_noise(curve) : 0;
    for (size_t i = 0; i < curve->count; i++)
        pieces.items[i] = (struct piece){i, 1, curve->values[i], curve->values[i], 0};
    while (join_closest(&pieces))
        ;

    out->count = pieces.count;
    for (size_t i = 0; i < pieces.count; i++) {
        const struct piece *piece = &pieces.items[i];
        out->items[i] = (struct plateau){window_of(curve, piece), piece->median, piece->spread};
    }
}

int64_t plateaus_correction(const struct timeline *timeline)
{
    /* Power governors overshoot and correct within half a second: sixty fast frames. */
    int64_t correction = timeline_is_timed(timeline) ? NS_PER_S / 2 : 60;
    return least_of(correction, (timeline->to - timeline->from) / 6);
}

int64_t plateaus_shortest(const struct timeline *timeline)
{
    return most_of((timeline->to - timeline->from) / 32, plateaus_correction(timeline));
}
