/* bound: whether the CPU, the GPU or the display sets the pace of a typical frame. */
#ifndef GEAR_PROFILE_BOUND_H
#define GEAR_PROFILE_BOUND_H
#include "daemon/analysis/profile/pace.h"

enum bound_by {
    BOUND_UNKNOWN,
    BOUND_CPU,
    BOUND_GPU,
    BOUND_VSYNC,
};

struct bound {
    enum bound_by by;
    bool inferred; /* the limiting side was not timed, but the other was far from busy */
    double frame_ns, display_ns, gpu_ns, cpu_ns;
};

struct bound bound_find(const struct pace *pace);

#endif
