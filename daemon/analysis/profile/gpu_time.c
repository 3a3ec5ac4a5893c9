#include "daemon/analysis/profile/gpu_time.h"

#include <math.h>
#include <stdlib.h>

#include "daemon/analysis/profile/walk.h"

struct innermost {
    struct selection selection; /* the series with any innermost instance */
    bool **is_outer;            /* for each series and sample; NULL where none is */
    double sum_ns;
};

static void add_series(const struct profile *profile, size_t series, struct innermost *innermost)
{
    const struct series *one = &profile->run->series[series];
    const bool *is_outer = innermost->is_outer[series];
    bool any = false;
    for (size_t i = 0; i < one->samples.count; i++) {
        struct sample sample = sample_at(one, i);
        if (!sample_is_lost(sample) && !(is_outer && is_outer[i])) {
            innermost->sum_ns += (double)sample.duration_ns;
            any = true;
        }
    }
    if (any)
        innermost->selection.series[innermost->selection.count++] = series;
}

static bool visit(const struct profile *profile, size_t series, struct innermost *innermost,
                  struct coverage *coverage, struct error *err)
{
    const struct series *one = &profile->run->series[series];
    bool **is_outer = &innermost->is_outer[series];
    if (kind_is_gpu(one->kind) && profile->nodes[series].holds_gpu_work &&
        !(*is_outer = calloc(one->samples.count, sizeof **is_outer)))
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
    *out = (struct gpu_time){any ? innermost.sum_ns : NAN, NAN, NAN};
    if (ok && any && profile_on_one_clock(profile, innermost.selection))
        ok = unite(profile->run, &innermost, out, err);

    for (size_t i = 0; innermost.is_outer && i < count; i++)
        free(innermost.is_outer[i]);
    free(innermost.is_outer);
    free(innermost.selection.series);
    return ok;
}
