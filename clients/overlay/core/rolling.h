/* rolling: what each series cost in the latest frames in which it ran. */
#ifndef GEAR_OVERLAY_ROLLING_H
#define GEAR_OVERLAY_ROLLING_H
#include "clients/overlay/core/core.h"

enum {
    ROLLING_FRAMES = 120
};

/* All doubles, so that JavaScript reads it as one array. */
struct rolling_summary {
    double count;      /* of costs; the three figures are NaN when it is 0 */
    double last_frame; /* in which the series ran, or -1 */
    double mean_ns, p95_ns, max_ns;
    double costs_ns[ROLLING_FRAMES]; /* oldest first */
};

struct rolling;
CORE_EXPORT size_t rolling_bytes(void);

/* Adds to the frame's cost. A negative or NaN duration is a lost reading, which leaves that cost
 * unknown. With a negative frame the sample stands alone. */
CORE_EXPORT void rolling_add(struct rolling *rolling, uint32_t series, double frame,
                             double duration_ns);

/* Over the known costs. The result holds until the next call. */
CORE_EXPORT const struct rolling_summary *rolling_summarize(struct rolling *rolling,
                                                            uint32_t series);

/* The costs of the ROLLING_FRAMES frames from `first_frame`: 0 where the series did not run, and
 * NaN where a reading was lost. The result holds until the next call of either function. */
CORE_EXPORT const double *rolling_by_frame(struct rolling *rolling, uint32_t series,
                                           double first_frame);

#endif
