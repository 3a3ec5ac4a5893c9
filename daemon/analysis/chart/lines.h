/* lines: costs, probes and readings over a run, on one axis and reduced for a screen. Each point
 * keeps the least and the greatest value of its frames, so no spike is lost. */
#ifndef GEAR_CHART_LINES_H
#define GEAR_CHART_LINES_H
#include "daemon/analysis/chart/view.h"

enum {
    LINES_MAX_SERIES = 8,
    LINES_MAX_PROBES = 4,
    LINES_MAX_POINTS = 4000,
    LINES_MAX_VALUES = 50000, /* in all columns; at 19 characters each, less than 1 MB */
};

struct lines_request {
    size_t series[LINES_MAX_SERIES];
    size_t series_count;
    struct view_part part;
    size_t points; /* at most; from 1 */
};

/* Columns with a value for each point: NAN, or FRAME_NONE, where there is none. */
struct line {
    size_t series;          /* for a cost or a probe */
    enum state_field field; /* for readings */
    size_t frames;
    double *mean, *min, *max;
    int64_t *max_frames; /* NULL for readings */
};

struct lines {
    bool timed;          /* the axis is nanoseconds, and otherwise frame numbers */
    int64_t first, last; /* the whole run on the axis, or TIME_UNKNOWN */
    bool range_ignored;
    size_t frames, points;
    int64_t *places, *first_frames; /* of each point */

    struct line series[LINES_MAX_SERIES], probes[LINES_MAX_PROBES], readings[STATE_FIELD_COUNT];
    size_t series_count, probe_count, reading_count;
};

bool lines_make(const struct view *view, const struct lines_request *request, struct pool *pool,
                struct lines *out);

#endif
