/* sketch: one series in one take, reduced to what a comparison needs. Its cost per frame is the
 * product of three things, each measured in the way that suits it: the body (a usual frame, which
 * depends on state), the recurring spikes, and the share of frames in which it runs at all. */
#ifndef GEAR_SKETCH_H
#define GEAR_SKETCH_H
#include "daemon/analysis/verdict/noise.h"
#include "daemon/analysis/verdict/spikes.h"
#include "daemon/analysis/verdict/take.h"

/* The body's cost in one cell of the gauge. */
struct cell_cost {
    const struct cell *cell;
    double frames, mean_ns;
};

struct sketch {
    const struct take *take;
    bool gauged;
    struct costs body;
    const double *raw_ns; /* the body's frames with their spikes */
    struct spikes spikes;

    double mean_ns; /* per frame, as run */
    double body_ns;
    double recurring, stray;   /* logarithms of the factors that spikes add to the body */
    double rate;               /* the share of frames in which it runs */
    struct estimate scale;     /* the logarithm of the cost that counts, over the body */
    struct spread spike_error; /* the part of its error that is not the rate's */

    struct cell_cost *cells; /* those in which it ran, from fast to slow; one if not gauged */
    size_t cell_count;
    struct noise noise;         /* of the body, less what state explains */
    struct noise settled_noise; /* the same, over the frames whose state is settled */
};

/* `costs` must not be empty. With `gauged`, frames are told apart by the take's gauge. */
bool sketch_make(const struct take *take, const struct costs *costs, bool gauged, struct pool *pool,
                 struct sketch *out);

/* Copies its cells, or just the settled ones, and returns how many: at most GAUGE_MAX_CELLS. */
size_t sketch_cells(const struct sketch *sketch, bool settled_only, struct cell_cost *out);

/* The logarithm of the cost that counts, as run. */
double sketch_level(const struct sketch *sketch);

/* The part of a change that lies in recurring spikes and in how often the series runs. */
struct estimate sketch_scale_change(const struct sketch *pair[SIDES]);

/* The sketches of one series on one side. */
struct sketches {
    struct sketch *items;
    size_t count;
};

#endif
