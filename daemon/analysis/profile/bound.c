#include "daemon/analysis/profile/bound.h"

#include <math.h>

#include "common/units.h"

#define BUSY 0.85      /* of a frame: a side this busy sets the pace */
#define SATURATED 0.97 /* of a frame: it would, even without vsync */
#define SLACK 0.7      /* of a frame: a side less busy than this does not */
#define SLOWEST_DISPLAY_NS (NS_PER_S / 40.0)

/* Under vsync a side that overruns one period holds each frame to two or more. A steady 30 Hz is
 * nearly always that, on a 60 Hz display. */
static double time_allowed(const struct pace *pace)
{
    double period_ns =
        pace->display_ns > SLOWEST_DISPLAY_NS ? pace->display_ns / 2 : pace->display_ns;
    double periods = round(pace->median_ns / period_ns);
    return periods >= 2 ? fmin((periods - 1) * period_ns, BUSY * pace->median_ns)
                        : BUSY * pace->median_ns;
}

static enum bound_by by_elimination(const struct pace *pace)
{
    if (pace->count < PACE_LEAST_FRAMES)
        return BOUND_UNKNOWN;
    if (isnan(pace->cpu_ns) && pace->gpu_ns < SLACK * pace->median_ns)
        return BOUND_CPU;
    return isnan(pace->gpu_ns) && pace->cpu_ns < SLACK * pace->median_ns ? BOUND_GPU
                                                                         : BOUND_UNKNOWN;
}

struct bound bound_find(const struct pace *pace)
{
    struct bound out = {BOUND_UNKNOWN,    false,        pace->median_ns,
                        pace->display_ns, pace->gpu_ns, pace->cpu_ns};
    if (!(pace->median_ns > 0))
        return out;
    bool on_display = fabs(pace->median_ns / pace->display_ns - 1) < 0.05;
    bool full_rate = on_display && pace->display_ns < SLOWEST_DISPLAY_NS;
    double allowed_ns = full_rate ? SATURATED * pace->median_ns : time_allowed(pace);

    /* A thread that waits for the GPU or the display looks busy, so it is asked last. */
    if (pace->gpu_ns >= allowed_ns)
        out.by = BOUND_GPU;
    else if (pace->cpu_ns >= allowed_ns && !full_rate)
        out.by = BOUND_CPU;
    else if (on_display)
        out.by = BOUND_VSYNC;
    else
        out.by = by_elimination(pace);
    out.inferred = (out.by == BOUND_CPU && isnan(pace->cpu_ns)) ||
                   (out.by == BOUND_GPU && isnan(pace->gpu_ns));
    return out;
}
