/* layout: where each series lies on a timeline: its track, its depth, and its clock's offset. */
#ifndef GEAR_CHART_LAYOUT_H
#define GEAR_CHART_LAYOUT_H
#include "daemon/analysis/chart/view.h"
#include "daemon/analysis/profile/sample.h"

/* These never share a track on the screen, since they do not nest in each other. */
enum track_sort {
    SORT_FRAMES,
    SORT_CPU,
    SORT_JS,
    SORT_GPU,
    SORT_COUNT,
};

enum track_sort layout_sort(const struct series *series);

struct placing {
    const struct series *series;
    bool drawn;                /* it has a sample with a start and a duration */
    unsigned depth;            /* among the drawn series of its track */
    int64_t offset_ns;         /* added to its starts */
    int64_t first_ns, last_ns; /* with that offset */
    int64_t longest_ns;        /* of its samples */
    bool ordered;              /* every sample has a start, and none before the previous one's */
    size_t untimed_samples;
};

struct layout_track {
    const char *name; /* the run's; "" for the default track */
    enum track_sort sort;

    /* Its clock cannot be tied to the run's, so its offset is an estimate: the least with which no
     * work starts before its frame. Without frames, it starts when the run does. */
    bool own_clock;
    struct placing **placings; /* by depth */
    size_t count;
};

struct layout {
    const struct view *view;
    struct placing *placings;    /* for each of the run's series */
    struct layout_track *tracks; /* from top to bottom */
    size_t track_count;
    int64_t first_ns, last_ns; /* TIME_UNKNOWN if nothing has a start */
    size_t untimed_samples;    /* with a duration, but no start */
    bool estimated;            /* some track has its own clock */
    const struct series *lead; /* its numbers and starts are those of the frames; may be NULL */
};

bool layout_make(const struct view *view, struct pool *pool, struct layout *out);

/* Completes a layout from the lead, the extent and the placings that the whole run was found to
 * have. `run` need hold only consecutive samples of each series: a timeline of what those cover is
 * the same as that of the whole run. `view` is filled for the layout's use, and needs no closing.
 */
bool layout_resume(const struct run *run, struct view *view, struct pool *pool,
                   struct layout *layout);

/* A sample on the timeline's clock. False if it lacks a start or a duration. */
static inline bool placing_sample(const struct placing *placing, size_t index, struct sample *out)
{
    *out = sample_at(placing->series, index);
    if (out->start_ns == TIME_UNKNOWN || sample_is_lost(*out))
        return false;
    out->start_ns += placing->offset_ns;
    return true;
}

/* The frame that a sample belongs to, or FRAME_NONE. */
static inline int64_t layout_frame(const struct layout *layout, const struct series *series,
                                   size_t index)
{
    const struct reel *reel = &layout->view->reel;
    if (reel->numbered)
        return series->samples.frames ? series->samples.frames[index] : FRAME_NONE;
    return series->samples.count == reel->whole_count ? (int64_t)index : FRAME_NONE;
}

#endif
