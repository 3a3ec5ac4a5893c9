#include "clients/vulkan/gpu_clock.h"

#include <math.h>

/* The two clocks run at slightly different rates, and neither is read exactly. */
#define SLACK_NS 50e6
#define RATE_SLACK 1.1

static uint64_t mask_of(uint32_t bits)
{
    return bits < 64 ? (UINT64_C(1) << bits) - 1 : UINT64_MAX;
}

static double round_trip_ns(const struct gpu_clock *clock, uint32_t bits)
{
    return ldexp(clock->tick_ns, (int)bits);
}

int64_t gpu_clock_time(struct gpu_clock *clock, struct gpu_window window, uint64_t ticks)
{
    uint64_t mask = mask_of(window.bits);
    uint64_t ahead = (ticks - clock->anchor_ticks) & mask, behind = -ahead & mask;
    double since_ns = (ahead <= behind ? (double)ahead : -(double)behind) * clock->tick_ns;

    /* Only the CPU's clock can tell how often the counter has gone round since the anchor. */
    double reach_ns = (double)(window.until_ns - window.from_ns) / 2;
    double middle_ns = (double)(window.from_ns - clock->anchor_ns) + reach_ns;
    double trip_ns = round_trip_ns(clock, window.bits);
    since_ns += trip_ns * round((middle_ns - since_ns) / trip_ns);
    if (clock->anchor_ns && fabs(since_ns - middle_ns) <= reach_ns + SLACK_NS)
        return clock->anchor_ns + llround(since_ns);
    clock->anchor_ticks = ticks;
    return clock->anchor_ns = window.from_ns;
}

int64_t gpu_clock_duration(const struct gpu_clock *clock, struct gpu_window window, uint64_t begin,
                           uint64_t end)
{
    double longest_ns = RATE_SLACK * (double)(window.until_ns - window.from_ns);
    double duration_ns = (double)((end - begin) & mask_of(window.bits)) * clock->tick_ns;
    if (longest_ns >= round_trip_ns(clock, window.bits) || duration_ns > longest_ns + SLACK_NS)
        return GEAR_LOST;
    return llround(duration_ns);
}
