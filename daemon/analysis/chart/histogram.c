#include "daemon/analysis/chart/histogram.h"

#include <math.h>
#include <string.h>

#include "daemon/analysis/stats.h"

#define TAIL 0.005 /* left outside at each end, or one hitch would squeeze the rest into a bin */

enum {
    EXTENT_SAMPLES = 4093, /* a prime, so that no rhythm of the frames is in step with them */
};

struct extent {
    double low_ns, high_ns, step_ns;
};

static void join_costs(const struct side_runs *side, double *values, struct extent *extent)
{
    for (size_t i = 0; i < side->count; i++) {
        const struct costs *costs = &side->runs[i].costs;
        if (costs->count == 0)
            continue;
        memcpy(values, costs->ns, costs->count * sizeof *values);
        values += costs->count;
        extent->step_ns = fmax(extent->step_ns, costs->step_ns);
    }
}

static void widen(const double *values, size_t count, struct extent *extent)
{
    double some[EXTENT_SAMPLES];
    size_t kept = count < EXTENT_SAMPLES ? count : EXTENT_SAMPLES;
    for (size_t i = 0; i < kept; i++)
        some[i] = values[i * count / kept];
    size_t tail = (size_t)(TAIL * (double)kept);
    extent->low_ns = fmin(extent->low_ns, stats_select(some, kept, tail));
    extent->high_ns = fmax(extent->high_ns, stats_select(some, kept, kept - 1 - tail));
}

static bool measure_side(const struct side_runs *side, struct pool *pool,
                         struct histogram_side *out, struct extent *extent)
{
    double *values;
    size_t count = out->frames = side_frames(side);
    if (!POOL_TAKE(pool, values, count))
        return false;
    join_costs(side, values, extent);
    out->mean_ns = stats_mean(values, count);
    if (count > 0)
        widen(values, count, extent);
    out->median_ns = stats_median(values, count);
    out->p99_ns = stats_quantile(values, count, 0.99);
    pool_rewind(pool, pool->used - 1);
    return true;
}

/* A bin holds a whole number of the timer's ticks. Otherwise they would show as a comb. */
static void choose_bins(struct extent extent, size_t most_bins, struct histogram *out)
{
    double ticks = ceil((extent.high_ns - extent.low_ns) / extent.step_ns) + 1;
    double ticks_in_bin = ceil(ticks / (double)most_bins);
    out->bins = (size_t)ceil(ticks / ticks_in_bin);
    out->width_ns = ticks_in_bin * extent.step_ns;
    out->first_ns = extent.low_ns - extent.step_ns / 2;
}

static void count_side(const struct side_runs *side, const struct histogram *histogram,
                       struct histogram_side *out)
{
    for (size_t run = 0; run < side->count; run++) {
        const struct costs *costs = &side->runs[run].costs;
        for (size_t i = 0; i < costs->count; i++) {
            double bin = (costs->ns[i] - histogram->first_ns) / histogram->width_ns;
            if (bin < 0)
                out->below++;
            else if (bin >= (double)histogram->bins)
                out->above++;
            else
                out->shares[(size_t)bin]++;
        }
    }
    double frames = fmax((double)out->frames, 1);
    out->below /= frames;
    out->above /= frames;
    for (size_t i = 0; i < histogram->bins; i++)
        out->shares[i] /= frames;
}

bool histogram_make(const struct side_runs *sides, size_t side_count, size_t most_bins,
                    struct pool *pool, struct histogram *out)
{
    struct extent extent = {INFINITY, -INFINITY, 1};
    *out = (struct histogram){.side_count = side_count};
    for (size_t i = 0; i < side_count; i++) {
        if (!measure_side(&sides[i], pool, &out->sides[i], &extent))
            return false;
    }
    if (extent.low_ns > extent.high_ns)
        return true;
    choose_bins(extent, most_bins, out);
    for (size_t i = 0; i < side_count; i++)
        count_side(&sides[i], out, &out->sides[i]);
    return true;
}
