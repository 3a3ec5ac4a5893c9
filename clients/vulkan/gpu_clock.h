/* gpu_clock: turns a GPU's timestamps into nanoseconds on the CPU's clock. It has no lock, and
 * makes no call to Vulkan. */
#ifndef GEAR_VULKAN_GPU_CLOCK_H
#define GEAR_VULKAN_GPU_CLOCK_H
#include "clients/lib/samegear.h"

/* Set `tick_ns` and `is_calibrated`, and leave the rest zero. */
struct gpu_clock {
    double tick_ns;
    bool is_calibrated; /* if not, series are on their `own_clock` */

    uint64_t anchor_ticks; /* one moment on both clocks */
    int64_t anchor_ns;     /* 0 until there is one */
};

/* What is known of some timestamps besides their values. */
struct gpu_window {
    uint32_t bits;             /* that are valid */
    int64_t from_ns, until_ns; /* they were written between these times of the CPU */
};

/* A clock that has no anchor, or one that misses the window by far, takes this timestamp as one. */
int64_t gpu_clock_time(struct gpu_clock *clock, struct gpu_window window, uint64_t ticks);

/* GEAR_LOST if it does not fit in the window, or the counter may have gone all the way round. */
int64_t gpu_clock_duration(const struct gpu_clock *clock, struct gpu_window window, uint64_t begin,
                           uint64_t end);

#endif
