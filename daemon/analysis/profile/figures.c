#include "daemon/analysis/profile/figures.h"

#include <math.h>
#include <stdlib.h>

#include "daemon/analysis/bulk.h"
#include "daemon/analysis/profile/sample.h"
#include "daemon/analysis/stats.h"

static double cost_per_frame(const struct series *series, size_t frame_count)
{
    double total_ns = 0, ran = 0, measured = 0;
    for (size_t i = 0; i < series->samples.count; i++) {
        struct sample sample = sample_at(series, i);
        ran += sample.frame >= 0;
        if (sample.frame >= 0 && !sample_is_lost(sample)) {
            total_ns += (double)sample.duration_ns;
            measured++;
        }
    }
    double frames = series->samples.frames ? (double)frame_count : ran;
    return measured > 0 ? total_ns * (ran / measured) / frames : NAN;
}

/* The values are already parted at the quantile `parted`, so only those above it are searched. */
static double upper_quantile(double *values, size_t count, double parted, double fraction)
{
    if (count < 2)
        return stats_quantile(values, count, fraction);
    size_t skipped = (size_t)(parted * (double)(count - 1));
    double rank = fraction * (double)(count - 1) - (double)skipped;
    return stats_quantile(values + skipped, count - skipped, rank / (double)(count - skipped - 1));
}

static struct series_summary figures_of(const struct series *series, double *values)
{
    size_t count = 0, started = 0;
    int64_t least = INT64_MAX, most = 0;
    double total_ns = 0;
    for (size_t i = 0; i < series->samples.count; i++) {
        struct sample sample = sample_at(series, i);
        if (sample_is_lost(sample))
            continue;
        total_ns += values[count++] = (double)sample.duration_ns;
        least = least_of(least, sample.duration_ns);
        most = most_of(most, sample.duration_ns);
        started += sample.start_ns != TIME_UNKNOWN;
    }
    struct series_summary out = {
        .count = (int64_t)count,
        .lost =
            series->flags & SERIES_NOT_MEASURABLE ? 0 : (int64_t)(series->samples.count - count),
        .total_ns = count ? total_ns : NAN,
        .mean_ns = count ? total_ns / (double)count : NAN,
        .min_ns = count ? (double)least : NAN,
        .max_ns = count ? (double)most : NAN,
        .timed = count && started == count,
    };
    out.median_ns = stats_median(values, count);
    out.p95_ns = upper_quantile(values, count, 0.5, 0.95);
    out.p99_ns = upper_quantile(values, count, 0.95, 0.99);
    return out;
}

bool figures_make(const struct run *run, size_t frame_count, struct series_summary *out,
                  struct error *err)
{
    size_t longest = 1;
    for (size_t i = 0; i < run->series_count; i++)
        if (run->series[i].samples.count > longest)
            longest = run->series[i].samples.count;
    double *values = bulk_allocate(longest * sizeof *values);
    if (!values)
        return error_memory(err);

    for (size_t i = 0; i < run->series_count; i++) {
        out[i] = figures_of(&run->series[i], values);
        out[i].per_frame_ns = cost_per_frame(&run->series[i], frame_count);
    }
    bulk_free(values);
    return true;
}
