#include <math.h>

#include "daemon/analysis/stats.h"
#include "daemon/analysis/verdict/axis.h"
#include "daemon/analysis/verdict/spikes.h"

enum {
    ERROR_SAMPLES = 1024,
    MOST_MARKS =
        8192,         /* a run with more readings has calm stretches enough, however they are cut */
    CLOSE_PAIRS = 20, /* at least */
    REACH_GAPS = 4,   /* how many usual gaps between readings a reading speaks for */
};

#define WANTED_ERROR 0.003 /* a noisier probe is averaged until it is this good */
#define AGREEMENT 0.005    /* readings this close agree: less than one step of a GPU's clock */
#define LEAST_FLIPS 0.1
#define LONE_ERROR 0.05 /* assumed of a probe with too few readings to show its noise */

/* The mean of consecutive readings. */
struct mark {
    size_t first, end; /* slots */
    double slowness;
    bool agrees; /* with the next mark */
};

/* On a coarse clock most readings are equal, and the rest flip by one tick.
 * A few flips are changes of state, between times that happen to be round numbers. */
static double tick_error(const double *steps, size_t count, double tick)
{
    double flips = 0;
    for (size_t i = 0; i < count; i++)
        flips += steps[i] > 0 && steps[i] < 1.5 * tick;
    return flips >= LEAST_FLIPS * (double)count && flips > 1 ? tick / 2 : 0;
}

/* The error of one reading. Steps between readings are noise or changes of state, so it looks at
 * the pairs that lie closest in time, and takes the smallest third of their steps to be noise. */
static double reading_error(const struct costs *readings)
{
    const double third_step_in_sd = 0.609;
    double gaps[ERROR_SAMPLES], steps[ERROR_SAMPLES],
        mean = stats_mean(readings->ns, readings->count);
    size_t pairs = readings->count - 1 < ERROR_SAMPLES ? readings->count - 1 : ERROR_SAMPLES,
           count = 0;
    if (pairs < 3)
        return LONE_ERROR;
    size_t stride = (readings->count - 1) / pairs;
    for (size_t k = 0; k < pairs; k++)
        gaps[k] = readings->slots[k * stride + 1] - readings->slots[k * stride];
    double close = stats_select(gaps, pairs,
                                pairs / 8 > CLOSE_PAIRS ? pairs / 8
                                : pairs > CLOSE_PAIRS   ? CLOSE_PAIRS
                                                        : pairs - 1);
    for (size_t i = 0; i < pairs * stride; i += stride) {
        if (readings->slots[i + 1] - readings->slots[i] <= close)
            steps[count++] = fabs(readings->ns[i + 1] - readings->ns[i]) / mean;
    }
    double ticking = tick_error(steps, count, readings->step_ns / mean);
    return fmax(stats_quantile(steps, count, 1.0 / 3) / third_step_in_sd, ticking);
}

/* Readings are a sample of the frames, so a restless state blurs their mean as noise does. */
static double mean_error(const struct costs *readings, double error, size_t frames)
{
    const double uneven = 1.5; /* they fall at random, so some stand for more frames than others */
    double n = (double)readings->count, steps = 0;
    for (size_t i = 1; i < readings->count; i++)
        steps += square(readings->ns[i] - readings->ns[i - 1]);
    double restless = steps / (2 * n) / square(stats_mean(readings->ns, readings->count));
    return sqrt(fmax(square(error), uneven * restless * (1 - n / (double)frames)) / n);
}

static void make_marks(const struct costs *readings, double tolerance, struct mark *marks,
                       size_t count)
{
    size_t first = 0;
    for (size_t i = 0; i < count; i++) {
        size_t end = count == readings->count ? i + 1 : (i + 1) * readings->count / count;
        double mean = stats_mean(readings->ns + first, end - first);
        marks[i] = (struct mark){.first = readings->slots[first],
                                 .end = (size_t)readings->slots[end - 1] + 1,
                                 .slowness = log(fmax(mean, 1))};
        if (i > 0)
            marks[i - 1].agrees = fabs(marks[i].slowness - marks[i - 1].slowness) <= tolerance;
        first = end;
    }
}

/* The mean of a mark and the neighbours that agree with it, which halves its variance or better. */
static double smoothed(const struct mark *mark, bool before)
{
    double sum =
        mark->slowness + (before ? mark[-1].slowness : 0) + (mark->agrees ? mark[1].slowness : 0);
    return sum / (1 + before + mark->agrees);
}

/* A reading is trusted for its own frame if a neighbour agrees. The frames between two readings
 * need the next ones out to agree too: in a restless state, two agree by chance. */
static void fill_from_marks(const struct mark *marks, size_t count, size_t reach, size_t slots,
                            struct axis *axis)
{
    const struct mark *last = &marks[count - 1];
    size_t first = marks->first > reach ? marks->first - reach : 0;
    axis_fill(axis, first, marks->first, marks->slowness, false);
    axis_fill(axis, last->end, last->end + reach < slots ? last->end + reach : slots,
              last->slowness, false);
    for (const struct mark *mark = marks; mark <= last; mark++) {
        bool before = mark > marks && mark[-1].agrees;
        axis_fill(axis, mark->first, mark->end, smoothed(mark, before), before || mark->agrees);
        if (mark == last || mark[1].first > mark->end + 4 * reach)
            continue;
        bool calm =
            mark->agrees && (before || mark == marks) && (mark[1].agrees || mark + 1 == last);
        axis_fill(axis, mark->end, mark[1].first, (mark->slowness + mark[1].slowness) / 2, calm);
    }
}

/* A reading that took twice as long as its neighbours was interrupted, and says nothing of speed.
 */
static bool drop_preempted(struct costs *readings, struct pool *pool)
{
    double *usual_ns;
    uint32_t *slots;
    if (!POOL_TAKE(pool, usual_ns, readings->count) || !POOL_TAKE(pool, slots, readings->count))
        return false;
    if (spikes_remove_if_any(readings, usual_ns).events.count == 0)
        usual_ns = readings->ns;
    size_t count = 0;
    for (size_t i = 0; i < readings->count; i++) {
        if (readings->ns[i] > SPIKES_HITCH * usual_ns[i])
            continue;
        slots[count] = readings->slots[i];
        readings->ns[count++] = readings->ns[i] / readings->calls;
    }
    readings->count = count;
    readings->slots = slots;
    return true;
}

static bool fill_from_readings(const struct costs *readings, size_t slots, struct pool *pool,
                               struct axis *axis)
{
    double n = (double)readings->count, error = reading_error(readings);
    double window = fmin(fmax(round(square(error / WANTED_ERROR)), 1), n);
    size_t count = (size_t)fmin(n / window, MOST_MARKS);
    struct mark *marks;
    if (!POOL_TAKE(pool, marks, count))
        return false;
    double mark_error = error / sqrt(window);
    axis->frame_error = mark_error / M_SQRT2;
    axis->mean_error = mean_error(readings, error, slots);

    size_t span = readings->slots[readings->count - 1] - readings->slots[0];
    make_marks(readings, AGREEMENT + 2 * mark_error, marks, count);
    fill_from_marks(marks, count, REACH_GAPS * (span / readings->count + 1), slots, axis);
    return true;
}

bool axis_from_probe(const struct reel *reel, const struct series *probe, struct pool *pool,
                     struct axis *axis)
{
    size_t used = pool->used;
    struct costs readings;
    axis_fill(axis, 0, reel->count, NAN, false);
    if (!costs_of_series(reel, probe, ARM_BOTH, pool, &readings) ||
        !drop_preempted(&readings, pool))
        return false;
    bool ok = readings.count == 0 || stats_mean(readings.ns, readings.count) == 0 ||
              fill_from_readings(&readings, reel->count, pool, axis);
    pool_rewind(pool, used);
    return ok;
}
