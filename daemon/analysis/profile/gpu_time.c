#include "daemon/analysis/profile/gpu_time.h"

#include <math.h>
#include <stdlib.h>

#include "daemon/analysis/bulk.h"
#include "daemon/analysis/profile/walk.h"

struct innermost {
    struct selection selection; /* the series with any innermost instance */
    bool **is_outer;            /* for each series and sample; NULL where none is */
    double sum_ns;
    double in_frames_ns; /* without the work outside frames, and with the lost readings */
};

static void add_series(const struct profile *profile, size_t series, struct innermost *innermost)
{
    const struct series *one = &profile->run->series[series];
    const bool *is_outer = innermost->is_outer[series];
    bool any = false;
    double ran = 0, measured = 0, measured_ns = 0;
    for (size_t i = 0; i < one->samples.count; i++) {
        struct sample sample = sample_at(one, i);
        bool is_inner = !(is_outer && is_outer[i]), counts = is_inner && !sample_is_lost(sample);
        double duration_ns = counts ? (double)sample.duration_ns : 0;
        innermost->sum_ns += duration_ns;
        any |= counts;
        if (is_inner && sample.frame >= 0) {
            ran++;
            measured += counts;
            measured_ns += duration_ns;
        }
    }
    if (measured > 0)
        innermost->in_frames_ns += measured_ns * ran / measured;
    if (any)
        innermost->selection.series[innermost->selection.count++] = series;
}

static bool visit(const struct profile *profile, size_t series, struct innermost *innermost,
                  struct coverage *coverage, struct error *err)
{
    const struct series *one = &profile->run->series[series];
    bool **is_outer = &innermost->is_outer[series];
    if (kind_is_gpu(one->kind) && profile->nodes[series].holds_gpu_work &&
        !(*is_outer = bulk_zeros(one->samples.count, sizeof **is_outer)))
        return error_memory(err);
    if (!coverage_measure(profile, series, coverage, *is_outer, err))
        return false;
    if (kind_is_gpu(one->kind))
        add_series(profile, series, innermost);
    return true;
}

static bool unite(const struct run *run, const struct innermost *innermost, struct gpu_time *out,
                  struct error *err)
{
    struct walk *walk;
    struct selection selection = innermost->selection;
    if (!walk_open(run, selection.series, selection.count, WALK_BY_START, &walk, err))
        return false;
    struct span_union busy = {0};
    for (const struct step *step; (step = walk_peek(walk)); walk_advance(walk)) {
        const bool *is_outer = innermost->is_outer[step->series];
        if (!sample_is_lost(step->sample) && !(is_outer && is_outer[step->index]))
            span_union_add(&busy, step->sample.start_ns, sample_end(step->sample));
    }
    walk_close(walk);
    out->busy_ns = (double)busy.length_ns;
    out->span_ns = (double)(busy.last_ns - busy.first_ns);
    return true;
}

static double cost_per_frame(const struct gpu_time *time, double in_frames_ns, size_t frames)
{
    double busy_share = time->busy_ns < time->sum_ns ? time->busy_ns / time->sum_ns : 1;
    return isnan(time->sum_ns) || frames == 0 ? NAN : in_frames_ns * busy_share / (double)frames;
}

bool gpu_time_measure(const struct profile *profile, struct gpu_time *out,
                      struct coverage *coverage, struct error *err)
{
    size_t count = profile->run->series_count;
    struct innermost innermost = {.selection.series = calloc(count + 1, sizeof(size_t)),
                                  .is_outer = calloc(count + 1, sizeof(bool *))};
    bool ok = (innermost.selection.series && innermost.is_outer) || error_memory(err);
    for (size_t i = 0; ok && i < count; i++)
        ok = visit(profile, i, &innermost, &coverage[i], err);

    bool any = innermost.selection.count > 0;
    *out = (struct gpu_time){any ? innermost.sum_ns : NAN, NAN, NAN, NAN};
    if (ok && any && profile_on_one_clock(profile, innermost.selection))
        ok = unite(profile->run, &innermost, out, err);
    out->per_frame_ns = cost_per_frame(out, innermost.in_frames_ns, profile->timeline->count);

    for (size_t i = 0; innermost.is_outer && i < count; i++)
        bulk_free(innermost.is_outer[i]);
    free(innermost.is_outer);
    free(innermost.selection.series);
    return ok;
}
