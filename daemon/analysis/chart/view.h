/* view: a run made ready for drawing. It holds the frames and costs that the verdict uses, so a
 * chart shows the very quantity that was judged. It never changes, so threads may share it.
 *
 * Every function in this folder that takes a pool leaves its result there, and fails only when
 * out of memory. */
#ifndef GEAR_CHART_VIEW_H
#define GEAR_CHART_VIEW_H
#include "daemon/analysis/verdict/costs.h"

/* These stand in the place of a series' index. */
#define VIEW_TOTAL (SIZE_MAX - 1) /* the frame's GPU time */
#define VIEW_ABSENT SIZE_MAX

struct view {
    const struct run *run; /* borrowed */
    struct reel reel;
    struct costs total;
    struct pool pool;
};

bool view_open(const struct run *run, struct view *out); /* close it even after a failure */
void view_close(struct view *view);

/* A part of a run. Ranges are half open, and TIME_UNKNOWN leaves an end of either open. As in a
 * comparison, times are ignored for a run that has no starts. */
struct view_part {
    int64_t from_ns, to_ns;
    int64_t from_frame, to_frame;
    int arm; /* or ARM_BOTH */
};

#define VIEW_WHOLE_RUN                                                                             \
    ((struct view_part){TIME_UNKNOWN, TIME_UNKNOWN, TIME_UNKNOWN, TIME_UNKNOWN, ARM_BOTH})

struct slot_range {
    size_t first, end;
};

struct slot_range view_slots(const struct view *view, const struct view_part *part);

/* The series' cost in each frame of the part. The arrays may be the view's: do not write them. */
bool view_costs(const struct view *view, size_t series, const struct view_part *part,
                struct pool *pool, struct costs *out);

/* The series of `run` that a comparison pairs with this one of `like`, or VIEW_ABSENT. */
bool view_match(const struct run *like, size_t series, const struct run *run, struct pool *pool,
                size_t *out);

#endif
