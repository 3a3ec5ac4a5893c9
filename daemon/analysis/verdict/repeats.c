#include "daemon/analysis/verdict/repeats.h"

#include <math.h>

#include "daemon/analysis/compare.h"
#include "daemon/analysis/stats.h"

enum {
    STRETCHES = 32,        /* into which a run is cut */
    PLATEAU_STRETCHES = 4, /* an eighth of the run */
    STRETCH_FRAMES = 4,    /* at least */
};

#define PLATEAU_FLATNESS                                                                           \
    0.005                /* less than one step of a GPU's clock; no camera holds that still        \
                          */
#define STEADY_SHARE 0.5 /* of the frames must lie on plateaus, or the scene is changing */
#define LEAST_GAP 0.03   /* between the runs that reached the fastest state and the others */
#define GAP_IN_SD 5
#define MOST_SCATTER 0.01 /* of runs that are in one state: about a step of the clock */

struct spread repeats_error_of_mean(const double *values, size_t count)
{
    double n = (double)count;
    return (struct spread){stats_variance(values, count) / n, n - 1};
}

struct estimate repeats_difference(const double *values[SIDES], const size_t counts[SIDES])
{
    double change = stats_mean(values[CANDIDATE], counts[CANDIDATE]) -
                    stats_mean(values[BASELINE], counts[BASELINE]);
    return (struct estimate){
        range_around(change, 0),
        spread_sum(repeats_error_of_mean(values[BASELINE], counts[BASELINE]),
                   repeats_error_of_mean(values[CANDIDATE], counts[CANDIDATE]))};
}

struct estimate repeats_with_least_error(struct estimate estimate,
                                         const struct sketches sides[SIDES])
{
    struct spread least = {0};
    for (int side = 0; side < SIDES; side++) {
        double n = (double)sides[side].count;
        for (size_t i = 0; i < sides[side].count; i++) {
            const struct sketch *sketch = &sides[side].items[i];
            double doubt = range_width(sketch->scale.range) / 2 / n;
            least =
                spread_sum(least, spread_scaled(noise_of_jitter(&sketch->noise), 1 / square(n)));
            estimate.range = range_minus(estimate.range, range_around(0, doubt));
        }
    }
    estimate.spread.variance = fmax(estimate.spread.variance, least.variance);
    return estimate;
}

struct estimate repeats_by_mean(const struct sketches sides[SIDES])
{
    double levels[SIDES][COMPARE_MAX_RUNS];
    for (int side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < sides[side].count; i++)
            levels[side][i] = sketch_level(&sides[side].items[i]);
    }
    struct estimate estimate =
        repeats_difference((const double *[]){levels[BASELINE], levels[CANDIDATE]},
                           (size_t[]){sides[BASELINE].count, sides[CANDIDATE].count});
    return repeats_with_least_error(estimate, sides);
}

struct plateau {
    double level; /* of the fastest one; NAN if there is none */
    double share; /* of the run that lies on any */
};

static struct plateau find_plateau(const struct sketch *sketch)
{
    const struct costs *body = &sketch->body;
    struct plateau plateau = {.level = NAN};
    if (body->count < STRETCHES * STRETCH_FRAMES)
        return plateau;
    double means[STRETCHES];
    for (size_t i = 0; i < STRETCHES; i++) {
        size_t first = i * body->count / STRETCHES, end = (i + 1) * body->count / STRETCHES;
        means[i] = stats_mean(body->ns + first, end - first);
    }
    stats_sort(means, STRETCHES);

    for (size_t first = 0, end = 0; first < STRETCHES; first++) {
        while (end < STRETCHES && means[end] <= means[first] * (1 + PLATEAU_FLATNESS))
            end++;
        if (end - first < PLATEAU_STRETCHES || means[first] <= 0)
            continue;
        if (isnan(plateau.level))
            plateau.level =
                log(stats_mean(means + first, end - first)) + range_middle(sketch->scale.range);
        plateau.share += (double)(end - first) / STRETCHES;
        first = end - 1;
    }
    return plateau;
}

/* The levels of one side's runs, ascending. The first `reached` are in the fastest state. */
struct levels {
    double values[COMPARE_MAX_RUNS];
    size_t count, reached;
    double steady; /* the mean share of a run that lies on plateaus */
};

static void find_levels(const struct sketches *side, struct levels *levels)
{
    for (size_t i = 0; i < side->count; i++) {
        struct plateau plateau = find_plateau(&side->items[i]);
        levels->steady += plateau.share / (double)side->count;
        levels->values[levels->count++] =
            isnan(plateau.level) ? sketch_level(&side->items[i]) : plateau.level;
    }
    stats_sort(levels->values, levels->count);
    for (levels->reached = 1; levels->reached < levels->count; levels->reached++) {
        if (levels->values[levels->reached] - levels->values[levels->reached - 1] > LEAST_GAP)
            break;
    }
}

/* Whether the runs that are left out are clearly in another state. They might instead be the tail
 * of a wide scatter, or in the very state that the other side never left. */
static bool stand_apart(const struct levels *ours, const struct levels *theirs)
{
    if (ours->reached == ours->count)
        return true;
    double next = ours->values[ours->reached], gap = next - ours->values[ours->reached - 1];
    double sd = sqrt((stats_variance(ours->values, ours->reached) +
                      stats_variance(theirs->values, theirs->reached)) /
                     2);
    double their_level = stats_mean(theirs->values, theirs->reached);
    bool same_as_theirs = fabs(next - their_level) < LEAST_GAP && theirs->reached == theirs->count;
    return sd < MOST_SCATTER && gap > GAP_IN_SD * sd &&
           !(same_as_theirs && 2 * (ours->count - ours->reached) > ours->reached);
}

bool repeats_by_plateau(const struct sketches sides[SIDES], struct estimate *estimate,
                        size_t runs[SIDES])
{
    struct levels a = {0}, b = {0};
    find_levels(&sides[BASELINE], &a);
    find_levels(&sides[CANDIDATE], &b);
    if ((a.steady + b.steady) / 2 < STEADY_SHARE || a.reached < 2 || b.reached < 2 ||
        2 * (a.reached + b.reached) < a.count + b.count || !stand_apart(&a, &b) ||
        !stand_apart(&b, &a))
        return false;

    size_t reached[SIDES] = {a.reached, b.reached};
    struct estimate matched = repeats_with_least_error(
        repeats_difference((const double *[]){a.values, b.values}, reached), sides);
    if (!estimate_improves(matched, repeats_by_mean(sides)))
        return false;
    *estimate = matched;
    runs[BASELINE] = a.reached;
    runs[CANDIDATE] = b.reached;
    return true;
}
