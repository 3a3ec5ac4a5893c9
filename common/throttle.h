/* throttle: what NVML's clock event bits mean, in a log or read live. */
#ifndef GEAR_THROTTLE_H
#define GEAR_THROTTLE_H
#include "common/model.h"

/* Idle, application clocks, sync boost and the display's clock do not hold a busy GPU back. */
static inline enum throttle throttle_from_nvml(uint64_t bits)
{
    enum {
        POWER = 0x04 | 0x80,
        THERMAL = 0x20 | 0x40,
        HARDWARE = 0x08
    };
    if (bits & (POWER | THERMAL))
        return bits & THERMAL ? THROTTLE_THERMAL : THROTTLE_POWER;
    return bits & HARDWARE ? THROTTLE_OTHER : THROTTLE_NONE;
}

#endif
