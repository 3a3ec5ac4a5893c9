/* scatter: cost against the GPU's state, for each probe and clock that all the runs have. Where
 * the sides' curves lie apart at one state, the change is real. As in the verdict, a frame's state
 * comes from its axis, and spikes are first lowered to their neighbours. */
#ifndef GEAR_CHART_SCATTER_H
#define GEAR_CHART_SCATTER_H
#include "daemon/analysis/chart/sides.h"
#include "daemon/analysis/verdict/state.h"

enum {
    SCATTER_BINS = 48,
};

/* The bins that hold frames, by ascending state. */
struct scatter_side {
    size_t count;
    double states[SCATTER_BINS]; /* the probe's nanoseconds, or the field's value */
    double frames[SCATTER_BINS], mean_ns[SCATTER_BINS];
    double low_ns[SCATTER_BINS], high_ns[SCATTER_BINS]; /* the 10th and 90th percentiles */
};

struct scatter {
    const char *probe; /* borrowed from a run; NULL for readings */
    enum state_field field;
    struct scatter_side sides[SIDES];
};

struct scatters {
    struct scatter items[2 * STATE_AXES]; /* probes first */
    size_t count, side_count;
};

bool scatters_make(const struct side_runs *sides, size_t side_count, struct scatters *out);

#endif
