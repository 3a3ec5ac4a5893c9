#include "daemon/analysis/history/steps.h"

#include <math.h>

#include "daemon/analysis/stats.h"

enum {
    AROUND = 3, /* points on either side that show whether a difference lasted */
};

#define FAR_COST 12.25     /* 3.5 standard deviations */
#define LEAST_STREAK 2.6   /* far points that pay for two cuts: three do, and two pay for one */
#define STREAK_RISK 2e-5   /* that spikes line up by chance into such a streak, at any one commit */
#define USUAL_SHARE 0.75   /* of differences; high, to take in a GPU that has two unseen states */
#define SURE_COST 8.0      /* a cut that costs this much more is 50 times less likely */
#define SURE_SDS 5.0       /* of a step's size; high, since its place was picked to make it large */
#define STATE_ERROR 0.1    /* of the distance between the states before and after, 19 times in 20 */
#define LEVEL_SPACING 0.25 /* of the levels that are tried, in standard deviations */

struct sequence {
    struct point *points;
    size_t count;
    double *spare; /* room for a number for each point */
};

/* A stretch of one level. */
struct plateau {
    size_t first, end;
    double level, variance, rank;
};

static double cost_at(const struct point *point, double level)
{
    double cost = square((point->value - level) / point->sd);
    return cost < FAR_COST ? cost : FAR_COST;
}

/* How far the points from `first` up to `end` stray from `value`. */
static double farthest_from(const struct point *points, size_t first, size_t end, double value)
{
    double farthest = 0;
    for (size_t i = first; i < end; i++)
        farthest = fmax(farthest, fabs(points[i].value - value));
    return farthest;
}

/* The difference between point i and the one before it. If that plainly lasted it is no noise, and
 * the unrest around it stands in. */
static double passing_difference(const struct sequence *sequence, size_t i)
{
    const struct point *points = sequence->points;
    size_t end = i + AROUND < sequence->count ? i + AROUND : sequence->count;
    double difference = fabs(points[i].value - points[i - 1].value);
    double unrest = fmax(farthest_from(points, i > AROUND ? i - AROUND : 0, i, points[i - 1].value),
                         farthest_from(points, i, end, points[i].value));
    return unrest < difference / 3 ? unrest : difference;
}

static double variance_between(const struct point *points, size_t i)
{
    return square(points[i - 1].sd) + square(points[i].sd);
}

/* Adds what the points' own errors leave unexplained. The two differences of one spike never
 * count, however few there are. */
static void widen_by_scatter(const struct sequence *sequence)
{
    size_t count = sequence->count - 1;
    double usual = stats_t_quantile((1 + USUAL_SHARE) / 2, INFINITY);
    for (size_t i = 1; i <= count; i++)
        sequence->spare[i - 1] =
            square(passing_difference(sequence, i) / usual) - variance_between(sequence->points, i);
    size_t rank = (size_t)fmin(USUAL_SHARE * (double)count, fmax((double)count - 3, 1));
    double doubt = stats_t_quantile(1 - ESTIMATE_RISK / 2, (double)count / 2) / ESTIMATE_Z;
    double scatter = square(doubt) * fmax(stats_select(sequence->spare, count, rank), 0) / 2;
    for (size_t i = 0; i <= count; i++)
        sequence->points[i].sd = sqrt(square(sequence->points[i].sd) + scatter);
}

/* The more spikes a series has, the longer a new level must hold. */
static double cost_of_cut(const struct sequence *sequence)
{
    double jumps = 0;
    for (size_t i = 1; i < sequence->count; i++)
        jumps += square(passing_difference(sequence, i)) >
                 FAR_COST / 2 * variance_between(sequence->points, i);
    double spike_share = fmax(jumps / 2 - 1, 0) / (double)sequence->count;
    double streak = spike_share > 0 ? log(STREAK_RISK) / log(spike_share) : 0;
    return fmax(streak, LEAST_STREAK) * FAR_COST / 2;
}

/* Fills `spare` with the levels worth trying, and returns how many. */
static size_t list_levels(const struct sequence *sequence)
{
    double *levels = sequence->spare, spacing = INFINITY;
    for (size_t i = 0; i < sequence->count; i++) {
        levels[i] = sequence->points[i].value;
        spacing = fmin(spacing, LEVEL_SPACING * sequence->points[i].sd);
    }
    stats_sort(levels, sequence->count);
    size_t count = 1;
    for (size_t i = 1; i < sequence->count; i++) {
        if (levels[i] >= levels[count - 1] + spacing)
            levels[count++] = levels[i];
    }
    return count;
}

/* The cheapest way through the points so far that ends on some level. */
struct way {
    double cost;
    size_t first; /* of its last plateau */
};

/* Viterbi's algorithm. last[i] becomes the last plateau of the cheapest way through point i. */
static bool find_ways(const struct sequence *sequence, struct pool *pool, struct plateau *last)
{
    double cut = cost_of_cut(sequence), least = 0;
    size_t level_count = list_levels(sequence);
    struct way *ways;
    if (!POOL_ZEROS(pool, ways, level_count))
        return false;
    for (size_t i = 0; i < sequence->count; i++) {
        size_t best = 0;
        for (size_t k = 0; k < level_count; k++) {
            if (least + cut < ways[k].cost)
                ways[k] = (struct way){least + cut, i};
            ways[k].cost += cost_at(&sequence->points[i], sequence->spare[k]);
            best = ways[k].cost < ways[best].cost ? k : best;
        }
        least = ways[best].cost;
        last[i] = (struct plateau){ways[best].first, i + 1, sequence->spare[best], 0, 0};
    }
    return true;
}

/* Moves the level to the mean of the points that are near it. */
static struct plateau refined(const struct point *points, struct plateau plateau)
{
    double weights = 0, values = 0, ranks = 0;
    for (const struct point *point = points + plateau.first; point < points + plateau.end;
         point++) {
        double weight = cost_at(point, plateau.level) < FAR_COST ? 1 / square(point->sd) : 0;
        weights += weight;
        values += weight * point->value;
        ranks += weight * point->rank;
    }
    if (weights == 0)
        return (struct plateau){plateau.first, plateau.end, plateau.level, INFINITY, 0};
    return (struct plateau){plateau.first, plateau.end, values / weights, 1 / weights,
                            ranks / weights};
}

static bool is_beyond(struct tolerance tolerance, double before, double after)
{
    return fabs(exp(after) - exp(before)) >= fmax(tolerance.fraction * exp(before), tolerance.ns);
}

static void mark_points(struct point *points, const struct plateau *plateau,
                        struct tolerance tolerance)
{
    for (struct point *point = points + plateau->first; point < points + plateau->end; point++) {
        point->level = plateau->level;
        point->spike = cost_at(point, point->level) >= FAR_COST &&
                       is_beyond(tolerance, point->level, point->value);
    }
}

/* Widens the range to every place where the cut would cost little more. */
static void bracket(const struct point *points, const struct plateau *before,
                    const struct plateau *after, struct step *step)
{
    double more = 0;
    for (size_t i = step->at - 1; i > before->first && more < 2 * FAR_COST; i--) {
        more += cost_at(&points[i], after->level) - cost_at(&points[i], before->level);
        step->from = more < SURE_COST ? i - 1 : step->from;
    }
    more = 0;
    for (size_t i = step->at; i + 1 < after->end && more < 2 * FAR_COST; i++) {
        more += cost_at(&points[i], before->level) - cost_at(&points[i], after->level);
        step->to = more < SURE_COST ? i + 1 : step->to;
    }
}

static void add_if_step(const struct point *points, const struct plateau *before,
                        const struct plateau *after, struct tolerance tolerance,
                        struct steps *steps)
{
    double rise = after->level - before->level;
    double sd = sqrt(before->variance + after->variance);
    double by_state = STATE_ERROR * (after->rank - before->rank);
    if (fabs(rise) < hypot(SURE_SDS * sd, by_state) ||
        !is_beyond(tolerance, before->level, after->level))
        return;
    struct step *step = &steps->items[steps->count++];
    *step = (struct step){.at = after->first,
                          .from = after->first - 1,
                          .to = after->first,
                          .before = before->level,
                          .after = after->level,
                          .interval = range_around(rise, hypot(ESTIMATE_Z * sd, by_state))};
    bracket(points, before, after, step);
}

/* Follows the cheapest way back, which leaves its plateaus at the end of the array, in order.
 * Returns the index of the first. */
static size_t gather_plateaus(const struct point *points, struct plateau *plateaus, size_t count)
{
    size_t first = count;
    for (size_t end = count; end > 0; end = plateaus[first].first)
        plateaus[--first] = refined(points, plateaus[end - 1]);
    return first;
}

bool steps_find(struct point *points, size_t count, struct tolerance tolerance, struct pool *pool,
                struct steps *out)
{
    struct sequence sequence = {.points = points, .count = count};
    struct plateau *plateaus;
    *out = (struct steps){0};
    for (size_t i = 0; i < count; i++)
        points[i].level = points[i].value;
    if (count < STEPS_LEAST_POINTS)
        return true;
    if (!POOL_TAKE(pool, sequence.spare, count) || !POOL_TAKE(pool, plateaus, count))
        return false;
    widen_by_scatter(&sequence);
    if (!find_ways(&sequence, pool, plateaus))
        return false;

    size_t first = gather_plateaus(points, plateaus, count);
    if (!POOL_TAKE(pool, out->items, count - first))
        return false;
    for (size_t i = first; i < count; i++) {
        mark_points(points, &plateaus[i], tolerance);
        if (i > first)
            add_if_step(points, &plateaus[i - 1], &plateaus[i], tolerance, out);
    }
    return true;
}
