/* thermal: the thermal state and Low Power Mode of a Mac or an iPhone, from NSProcessInfo.
 * It needs only the C library, so that a hook can link it alone. Any thread. */
#ifndef GEAR_THERMAL_H
#define GEAR_THERMAL_H
#include <stdbool.h>

/* Plain data, with nothing to close. The members are private. */
struct thermal_reader {
    void *process_info;
    const void *state_selector, *low_power_selector;
    long (*state)(void *, const void *);
    signed char (*low_power)(void *, const void *);
};

/* False unless the process has loaded Foundation, as every Metal program has. */
bool thermal_open(struct thermal_reader *out);

/* Values for GEAR_THERMAL and GEAR_LOW_POWER. NAN is unknown, as both are after a failed open. */
double thermal_state(const struct thermal_reader *thermal);
double thermal_low_power(const struct thermal_reader *thermal);

#endif
