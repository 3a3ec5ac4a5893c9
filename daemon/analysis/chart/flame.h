/* flame: the slices in a window of time, in rows for a flame chart. What is too short to see is
 * merged with its neighbours and counted. Work that overlaps gets further rows. */
#ifndef GEAR_CHART_FLAME_H
#define GEAR_CHART_FLAME_H
#include "daemon/analysis/chart/layout.h"

enum {
    FLAME_MAX_WIDTH = 8192,
    FLAME_MAX_SLICES = 16000,
    FLAME_MAX_TRACKS = 100, /* of each sort */
    FLAME_MAX_LANES = 64,   /* rows of one depth */
};

struct flame_request {
    int64_t from_ns, to_ns; /* known, and not equal */
    size_t width;           /* in pixels, from 1 */
    size_t most_slices;     /* more is merged until they fit */
};

struct flame_slice {
    int64_t start_ns, end_ns;
    int64_t frame; /* FRAME_NONE if merged from several */
    size_t series; /* NO_SERIES likewise */
    size_t count;
    size_t track; /* in the layout */
    unsigned depth, lane;
};

struct flame {
    struct flame_slice *slices; /* by track, depth, lane and start */
    size_t count;
    int64_t merged_below_ns;
    size_t omitted; /* samples in the window that are past a limit */
    bool *shown;    /* for each track of the layout */
};

bool flame_make(const struct layout *layout, const struct flame_request *request, struct pool *pool,
                struct flame *out);

#endif
