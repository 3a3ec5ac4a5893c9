#include "clients/state/sieve.h"

#include <math.h>

#include "common/units.h"

/* Readings this far apart, as when the machine slept, say nothing of the time between them. */
#define LONGEST_GAP_NS NS_PER_S

/* A GPU with time to spare stops its clock in every frame, and then goes on at the same speed. */
#define LONGEST_PAUSE_NS (500 * NS_PER_MS)

#define NEVER INT64_MIN

/* Smaller changes are dropped. Verdicts rest on the clocks, and allow a reading an error of 0.5%.
 * Temperature and power are only shown. */
static const struct {
    double share, amount;
    int64_t rest_ns; /* between two known values */
} LEAST_CHANGE[STATE_FIELD_COUNT] = {
    [STATE_CLOCK_MHZ] = {.share = 0.002},
    [STATE_MEMORY_MHZ] = {.share = 0.002},
    [STATE_TEMPERATURE_C] = {.amount = 1, .rest_ns = 250 * NS_PER_MS},
    [STATE_POWER_W] = {.share = 0.03, .rest_ns = 250 * NS_PER_MS},
};

struct sieve sieve_for(const struct sampler *sampler)
{
    struct sieve sieve = {.averages = sampler->averages, .read_ns = NEVER, .gated_ns = NEVER};
    for (enum state_field field = 0; field < STATE_FIELD_COUNT; field++)
        sieve.kept[field] = (struct reading){NEVER, TIME_UNKNOWN, NAN, field};
    return sieve;
}

static bool is_news(const struct reading *kept, double value, int64_t time_ns)
{
    if (isnan(value) || isnan(kept->value))
        return !isnan(value) || !isnan(kept->value);
    double change = fabs(value - kept->value);
    return change > LEAST_CHANGE[kept->field].share * fabs(kept->value) &&
           change >= LEAST_CHANGE[kept->field].amount &&
           time_ns - kept->start_ns >= LEAST_CHANGE[kept->field].rest_ns;
}

/* Gives the number of changes written: 0 or 1. */
static size_t offer(struct reading *kept, double value, int64_t time_ns, struct reading *change)
{
    if (!is_news(kept, value, time_ns))
        return 0;
    kept->start_ns = time_ns > kept->start_ns ? time_ns : kept->start_ns + 1;
    kept->value = value;
    *change = *kept;
    return 1;
}

size_t sieve_pass(struct sieve *sieve, const struct sampler_reading *reading, int64_t now_ns,
                  struct reading changes[SIEVE_MOST_CHANGES])
{
    int64_t before_ns = sieve->read_ns;
    bool follows = before_ns != NEVER && now_ns - before_ns <= LONGEST_GAP_NS;
    int64_t time_ns = sieve->averages && follows ? before_ns : now_ns;
    sieve->read_ns = now_ns;
    if (!reading->clock_gated)
        sieve->gated_ns = NEVER;
    else if (sieve->gated_ns == NEVER)
        sieve->gated_ns = time_ns;
    bool pausing = reading->clock_gated && now_ns - sieve->gated_ns <= LONGEST_PAUSE_NS;

    size_t count = 0;
    for (enum state_field field = 0; field < STATE_FIELD_COUNT; field++) {
        struct reading *kept = &sieve->kept[field];
        double value = reading->values[field];
        if (!follows)
            count += offer(kept, NAN, before_ns, changes + count);
        if (sieve->averages && !follows)
            continue;
        if (!isnan(value) || !reading->clock_gated)
            count += offer(kept, value, time_ns, changes + count);
        else if (!pausing)
            count += offer(kept, NAN, sieve->gated_ns, changes + count);
    }
    return count;
}
