/* conditions: whatever changes Metal's timings without being the app's doing. Any thread, inside
 * an autorelease pool. */
#ifndef GEAR_METAL_CONDITIONS_H
#define GEAR_METAL_CONDITIONS_H
#include "clients/metal/devices.h"

/* Sets the run's `validation`, `capture` and `instrumentation`. */
void conditions_describe(const struct device *device);

/* A capture can begin at any time, so watch once and then check in each frame. */
void conditions_watch_capture(void);
void conditions_check_capture(void);

#endif
