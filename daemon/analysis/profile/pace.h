/* pace: a run's frames, the display rate that they show, and how busy the CPU and GPU are in them.
 */
#ifndef GEAR_PROFILE_PACE_H
#define GEAR_PROFILE_PACE_H
#include "daemon/analysis/profile/profile.h"

enum {
    PACE_LEAST_FRAMES = 8, /* to see a rate or a habit in */
};

struct pace {
    size_t series;         /* the frame intervals; NO_SERIES if `frames` holds GPU time instead */
    struct sample *frames; /* in order, none lost */
    size_t count;
    double median_ns;
    double display_ns,
        jitter_ns; /* the display's period, and the frames' scatter about it; or NAN */

    double gpu_ns, cpu_ns; /* busy in a typical frame, the CPU on its busiest track; or NAN */
    double gpu_overlap;    /* the outermost GPU work's union over its sum */
};

bool pace_measure(const struct profile *profile, struct pace *out, struct error *err);
void pace_free(struct pace *pace); /* also after a failure */

#endif
