/* sides: one series in the runs of each side of a comparison, or of a single run. */
#ifndef GEAR_CHART_SIDES_H
#define GEAR_CHART_SIDES_H
#include "daemon/analysis/chart/view.h"
#include "daemon/analysis/compare.h"
#include "daemon/analysis/verdict/estimate.h"

struct side_run {
    const struct view *view;
    size_t series; /* or VIEW_TOTAL or VIEW_ABSENT */
    struct costs costs;
};

struct side_runs {
    struct side_run runs[COMPARE_MAX_RUNS];
    size_t count;
};

static inline size_t side_frames(const struct side_runs *side)
{
    size_t frames = 0;
    for (size_t i = 0; i < side->count; i++)
        frames += side->runs[i].costs.count;
    return frames;
}

#endif
