#include "daemon/analysis/profile/pace.h"

#include <math.h>
#include <stdlib.h>

#include "common/units.h"
#include "daemon/analysis/bulk.h"
#include "daemon/analysis/profile/tracks.h"
#include "daemon/analysis/profile/walk.h"
#include "daemon/analysis/stats.h"

enum {
    ENOUGH_FRAMES = 1024, /* to know a typical one */
};

#define RATE_TOLERANCE 0.0025 /* "60 Hz" is often 59.94 */

/* Busy time in each frame in which any of the selection ran and none was lost. */
struct loads {
    struct sample *frames;
    size_t count;
    size_t stride; /* about one frame in so many was read */
    double busy_ns, sum_ns;
};

static void take_load(struct walk *walk, bool by_union, struct loads *loads)
{
    int64_t frame = walk_peek(walk)->sample.frame;
    struct span_union spans = {0};
    double sum_ns = 0;
    bool lost = frame < 0;
    for (const struct step *step; (step = walk_peek(walk)) && step->sample.frame == frame;
         walk_advance(walk)) {
        lost |= sample_is_lost(step->sample);
        sum_ns += (double)step->sample.duration_ns;
        if (by_union && !lost)
            span_union_add(&spans, step->sample.start_ns, sample_end(step->sample));
    }
    if (lost)
        return;
    int64_t busy_ns = by_union ? spans.length_ns : (int64_t)fmin(sum_ns, MODEL_MAX_VALUE);
    loads->frames[loads->count++] = (struct sample){frame, TIME_UNKNOWN, busy_ns};
    loads->busy_ns += (double)busy_ns;
    loads->sum_ns += sum_ns;
}

static bool measure_loads(const struct profile *profile, struct selection selection, size_t stride,
                          struct loads *out, struct error *err)
{
    struct walk *walk;
    size_t room = selection.count ? profile->timeline->count : 0;
    *out =
        (struct loads){.frames = bulk_allocate((room + 1) * sizeof *out->frames), .stride = stride};
    if (!out->frames)
        return error_memory(err);
    if (!walk_open(profile->run, selection.series, selection.count, WALK_BY_FRAME, &walk, err))
        return false;
    bool by_union = profile_on_one_clock(profile, selection);
    for (; walk_peek(walk); walk_thin(walk, stride))
        take_load(walk, by_union, out);
    walk_close(walk);
    return true;
}

/* Work that ran in few frames says nothing of a typical one. */
static bool typical_load(const struct loads *loads, size_t frame_count, double *out,
                         struct error *err)
{
    double *values = bulk_allocate((loads->count + 1) * sizeof *values);
    if (!values)
        return error_memory(err);
    for (size_t i = 0; i < loads->count; i++)
        values[i] = (double)loads->frames[i].duration_ns;
    *out =
        4 * loads->count * loads->stride >= frame_count ? stats_median(values, loads->count) : NAN;
    bulk_free(values);
    return true;
}

/* Without a frame series the pace has no frames yet, so every frame's GPU time is read. */
static size_t stride_of(const struct pace *pace)
{
    return pace->count > ENOUGH_FRAMES ? pace->count / ENOUGH_FRAMES : 1;
}

static bool measure_gpu(const struct profile *profile, struct pace *pace, struct error *err)
{
    struct selection work = {0};
    struct loads loads = {0};
    bool ok = profile_select(profile, profile_is_outermost_gpu_work, &work, err) &&
              measure_loads(profile, work, stride_of(pace), &loads, err) &&
              typical_load(&loads, pace->count, &pace->gpu_ns, err);
    pace->gpu_overlap = loads.sum_ns > 0 ? loads.busy_ns / loads.sum_ns : 1;
    if (pace->series == NO_SERIES) {
        pace->frames = loads.frames;
        pace->count = loads.count;
    } else {
        bulk_free(loads.frames);
    }
    free(work.series);
    return ok;
}

/* Sampled stacks are left out, as they repeat the time of their thread's slices. */
static bool is_outermost_thread_work(const struct profile *profile, size_t series)
{
    const struct series *all = profile->run->series;
    size_t parent = profile->nodes[series].parent;
    return series_is_thread_work(&all[series]) && all[series].kind != KIND_JS &&
           (parent == SERIES_NO_PARENT || !series_is_thread_work(&all[parent]));
}

static struct selection busiest_track(const struct profile *profile, struct selection work)
{
    struct selection best = {0}, track;
    double most_ns = 0;
    for (size_t first = 0; first < work.count; first += track.count) {
        track = selection_track_from(profile->run, work, first);
        double total_ns = 0;
        for (size_t i = 0; i < track.count; i++)
            total_ns += profile->figures[track.series[i]].total_ns;
        best = total_ns > most_ns ? track : best;
        most_ns = fmax(most_ns, total_ns);
    }
    return best;
}

static bool measure_cpu(const struct profile *profile, struct pace *pace, struct error *err)
{
    struct selection work = {0};
    struct loads loads = {0};
    bool ok = profile_select(profile, is_outermost_thread_work, &work, err) &&
              selection_sort_by_track(profile->run, work, err) &&
              measure_loads(profile, busiest_track(profile, work), stride_of(pace), &loads, err) &&
              typical_load(&loads, pace->count, &pace->cpu_ns, err);
    bulk_free(loads.frames);
    free(work.series);
    return ok;
}

/* Intervals under vsync may scatter, but a late frame is followed by an early one, so they average
 * to the period. Free-running frames seldom do, and have as many neighbours on the short side. */
static bool keeps_to(const struct pace *pace, double period_ns, double *jitter_ns)
{
    double near = 0, shorter = 0, sum = 0, distance = 0;
    for (size_t i = 0; i < pace->count; i++) {
        double off = (double)pace->frames[i].duration_ns / period_ns - 1;
        shorter += off <= -0.25;
        if (fabs(off) < 0.25) {
            near++;
            sum += off;
            distance += fabs(off);
        }
    }
    if (near < PACE_LEAST_FRAMES || 5 * near < (double)pace->count || 5 * shorter > near)
        return false;
    *jitter_ns = distance / near * period_ns;
    double jitter = distance / near;
    return jitter <= 0.1 && fabs(sum / near) <= RATE_TOLERANCE + jitter * (0.1 + 1 / sqrt(near));
}

static void find_display(struct pace *pace)
{
    static const double RATES_HZ[] = {360, 240, 165, 144, 120, 100, 90, 75, 72, 60, 50, 30};
    for (size_t i = 0; i < COUNT_OF(RATES_HZ) && isnan(pace->display_ns); i++) {
        double period_ns = NS_PER_S / RATES_HZ[i], jitter_ns;
        if (keeps_to(pace, period_ns, &jitter_ns)) {
            pace->display_ns = period_ns;
            pace->jitter_ns = jitter_ns;
        }
    }
}

static bool list_frames(const struct profile *profile, struct pace *pace, struct error *err)
{
    const struct series_summary *figures = &profile->figures[pace->series];
    struct walk *walk;
    if (!(pace->frames = bulk_zeros((size_t)figures->count, sizeof *pace->frames)))
        return error_memory(err);
    enum walk_order order = figures->timed ? WALK_BY_START : WALK_BY_FRAME;
    if (!walk_open(profile->run, &pace->series, 1, order, &walk, err))
        return false;
    for (const struct step *step; (step = walk_peek(walk)); walk_advance(walk))
        if (!sample_is_lost(step->sample))
            pace->frames[pace->count++] = step->sample;
    walk_close(walk);
    pace->median_ns = figures->median_ns;
    find_display(pace);
    return true;
}

static size_t frame_series(const struct profile *profile)
{
    size_t best = NO_SERIES;
    for (size_t i = 0; i < profile->run->series_count; i++)
        if (profile->run->series[i].kind == KIND_FRAME &&
            profile->figures[i].count > (best == NO_SERIES ? 0 : profile->figures[best].count))
            best = i;
    return best;
}

bool pace_measure(const struct profile *profile, struct pace *out, struct error *err)
{
    *out = (struct pace){.series = frame_series(profile),
                         .median_ns = NAN,
                         .display_ns = NAN,
                         .jitter_ns = NAN,
                         .gpu_ns = NAN,
                         .cpu_ns = NAN};
    if (out->series == NO_SERIES)
        return !profile->run->head.fields[FIELD_BUDGET_NS] || measure_gpu(profile, out, err);
    return list_frames(profile, out, err) && measure_gpu(profile, out, err) &&
           measure_cpu(profile, out, err);
}

void pace_free(struct pace *pace)
{
    bulk_free(pace->frames);
    *pace = (struct pace){0};
}
