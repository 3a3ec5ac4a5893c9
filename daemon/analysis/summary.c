#include "daemon/analysis/summary.h"

#include <stdlib.h>

static bool has_modified_arm(const struct run *run)
{
    for (size_t i = 0; i < run->series_count; i++) {
        const struct samples *samples = &run->series[i].samples;
        if (samples->arms && memchr(samples->arms, 1, samples->count))
            return true;
    }
    return false;
}

/* Without frame numbers, the nth samples of all series make up frame n. That is true of a table of
 * passes, but the slices on a trace's threads have nothing to do with each other. */
static bool is_trace_without_frames(const struct run *run)
{
    bool traced = false;
    for (size_t i = 0; i < run->series_count; i++) {
        const struct series *one = &run->series[i];
        if (one->samples.frames || one->kind == KIND_FRAME)
            return false;
        traced |= one->samples.starts_ns && one->track[0];
    }
    return traced;
}

static bool follow_speed(const struct profile *profile, struct summary *summary, struct error *err)
{
    struct signals *signals = NULL;
    bool ok = signals_new(profile->run, profile->timeline, &signals, err) &&
              signals_add_work(signals, err) && states_from_signals(signals, &summary->states, err);
    if (ok)
        drift_find(signals, &summary->states, &summary->drift);
    free(signals);
    return ok;
}

static bool follow_frames(const struct profile *profile, struct summary *summary, struct error *err)
{
    struct pace pace;
    bool ok =
        pace_measure(profile, &pace, err) && budget_check(profile, &pace, &summary->budget, err);
    summary->bound = bound_find(&pace);
    pace_free(&pace);
    return ok;
}

static bool explain(struct profile *profile, struct summary *summary, struct error *err)
{
    return profile_link(profile, err) &&
           gpu_time_measure(profile, &summary->gpu, summary->coverage, err) &&
           follow_speed(profile, summary, err) && follow_frames(profile, summary, err);
}

bool summary_make(const struct run *run, struct summary *out, struct error *err)
{
    struct timeline timeline;
    if (!timeline_make(run, &timeline, err))
        return false;
    *out = (struct summary){
        .series = calloc(run->series_count + 1, sizeof *out->series),
        .coverage = calloc(run->series_count + 1, sizeof *out->coverage),
        .frame_count = is_trace_without_frames(run) ? 0 : (int64_t)timeline.count,
        .duration_ns = timeline_is_timed(&timeline) ? timeline.to - timeline.from : TIME_UNKNOWN,
        .interleaved = has_modified_arm(run),
    };
    struct profile profile = {.run = run, .figures = out->series, .timeline = &timeline};
    bool ok = ((out->series && out->coverage) || error_memory(err)) &&
              figures_make(run, timeline.count, out->series, err) && explain(&profile, out, err);
    profile_free(&profile);
    timeline_free(&timeline);
    if (!ok)
        summary_free(out);
    return ok;
}

void summary_free(struct summary *summary)
{
    free(summary->series);
    free(summary->coverage);
    states_free(&summary->states);
    *summary = (struct summary){0};
}
