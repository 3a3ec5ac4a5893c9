/* gpu_time: the totals of a run's innermost GPU work: every instance with no GPU work inside. */
#ifndef GEAR_PROFILE_GPU_TIME_H
#define GEAR_PROFILE_GPU_TIME_H
#include "daemon/analysis/profile/coverage.h"

/* All NAN without GPU work. busy_ns and span_ns also need a start for every sample, on one clock.
 */
struct gpu_time {
    double sum_ns;
    double busy_ns; /* the union */
    double span_ns; /* from the first start to the last end */
    /* Busy in a mean frame, or else the sum. A lost reading counts as its series' mean. */
    double per_frame_ns;
};

/* Which instances are innermost comes out of matching children to parents, so this also fills
 * one item of `coverage` for each series. */
bool gpu_time_measure(const struct profile *profile, struct gpu_time *out,
                      struct coverage *coverage, struct error *err);

#endif
