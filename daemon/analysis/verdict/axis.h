/* axis: one measure of how slow the GPU was in each frame, from a probe or from readings.
 * Its unit is the logarithm of time, so 0.01 more means that work which depends on it alone takes
 * 1% longer. */
#ifndef GEAR_AXIS_H
#define GEAR_AXIS_H
#include "daemon/analysis/verdict/reel.h"

/* One level is taken to be up to this much slower than the next. Vendors publish no figure; the
 * clocks of phones span about four to one over three levels. */
#define AXIS_LEVEL_STEP 0.8

struct axis {
    float *slowness;    /* for each slot; NAN where it is unknown */
    bool *settled;      /* for each slot: the value can be trusted for this very frame */
    double frame_error; /* the standard deviation of a settled value */
    double mean_error;  /* and that of the mean over the run */
};

/* The caller provides the two arrays. */
bool axis_from_probe(const struct reel *reel, const struct series *probe, struct pool *pool,
                     struct axis *axis);

/* `field` is STATE_CLOCK_MHZ, STATE_MEMORY_MHZ or STATE_LEVEL. */
void axis_from_readings(const struct reel *reel, enum state_field field, struct axis *axis);

static inline void axis_fill(struct axis *axis, size_t first, size_t end, double slowness,
                             bool settled)
{
    const struct axis arrays = *axis; /* a copy, which the stores cannot alias */
    for (size_t slot = first; slot < end; slot++) {
        arrays.slowness[slot] = (float)slowness;
        arrays.settled[slot] = settled;
    }
}

#endif
