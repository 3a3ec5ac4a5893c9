/* The fake's timestamp counter. */
#include <stdlib.h>
#include <time.h>

#include "fake.h"

enum {
    TICKS_PER_US = 16,
    WRAP_AFTER_NS = 300000000, /* from the making of the device */
    WAKE_BEFORE_WRAP_US = 5,
};

static uint64_t wrap_tick, tick; /* counted on the CPU's clock; the GPU has reached `tick` */
static uint64_t slowness;

uint64_t cpu_now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static uint64_t tick_at(uint64_t cpu_ns)
{
    return cpu_ns * TICKS_PER_US / 1000;
}

static uint64_t shown(uint64_t at_tick)
{
    return (at_tick - wrap_tick) & ((UINT64_C(1) << COUNTER_BITS) - 1);
}

void counter_start(void)
{
    const char *setting = getenv("FAKE_GPU_SLOWNESS");
    slowness = setting ? strtoull(setting, NULL, 10) : 1;
    wrap_tick = tick_at(cpu_now_ns() + WRAP_AFTER_NS);
    tick = wrap_tick - WAKE_BEFORE_WRAP_US * TICKS_PER_US;
}

uint64_t counter_at(uint64_t cpu_ns)
{
    return shown(tick_at(cpu_ns));
}

void counter_wake(void)
{
    uint64_t now = tick_at(cpu_now_ns());
    tick = tick > now ? tick : now + 1;
}

void counter_spend(uint32_t us)
{
    tick += slowness * us * TICKS_PER_US;
}

uint64_t counter_read(void)
{
    return shown(tick);
}

void counter_rest(void)
{
    while (tick_at(cpu_now_ns()) <= tick)
        nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
}
