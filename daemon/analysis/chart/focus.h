/* focus: one frame on the timeline: when it was, and what ran in it without start times. */
#ifndef GEAR_CHART_FOCUS_H
#define GEAR_CHART_FOCUS_H
#include "daemon/analysis/chart/layout.h"

enum {
    FOCUS_MAX_UNTIMED = 200,
};

struct focus {
    int64_t frame, previous, next; /* FRAME_NONE past the run's ends */
    int64_t start_ns;              /* or TIME_UNKNOWN */
    int64_t from_ns, to_ns;        /* the frame with all its work; TIME_UNKNOWN without starts */

    struct {
        size_t series;
        double duration_ns;
    } untimed[FOCUS_MAX_UNTIMED]; /* in the run's order, so parents come first */
    size_t untimed_count, untimed_omitted;
};

/* False if the run has no such frame. */
bool focus_find(const struct layout *layout, int64_t frame, struct focus *out);

#endif
