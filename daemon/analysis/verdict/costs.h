/* costs: what a series cost in each frame in which it ran. Frames without it take no room, so a
 * run of very many rare series is as cheap as its samples. */
#ifndef GEAR_COSTS_H
#define GEAR_COSTS_H
#include "daemon/analysis/verdict/reel.h"

#define ARM_BOTH (-1)

struct costs {
    size_t count;
    /* Never descending; equal only if each sample counts as a frame. They may be the reel's, so
     * do not write them. */
    uint32_t *slots;
    double *ns;
    size_t lost;    /* frames in which it ran, but a reading is missing */
    size_t frames;  /* in which it could have run */
    double calls;   /* samples for each frame in which it ran */
    double step_ns; /* the tick of its timestamps */
};

/* `arm` is 0, 1 or ARM_BOTH. A run that is not interleaved is all arm 0. */
bool costs_of_series(const struct reel *reel, const struct series *series, int arm,
                     struct pool *pool, struct costs *out);

/* The frame's GPU time: the sum of the outermost GPU series that were measured. It is empty if
 * there are none, or if their samples cannot be assigned to frames. `parts` counts them. */
bool costs_of_total(const struct reel *reel, int arm, struct pool *pool, struct costs *out,
                    size_t *parts);

/* The only such part, or NULL. */
const struct series *series_sole_part(const struct run *run);

/* Whether the series is one of those parts. */
bool series_is_outermost(const struct run *run, size_t series);

#endif
