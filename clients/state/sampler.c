#include "clients/state/sampler.h"

#include <math.h>
#include <poll.h>

#include "common/names.h"

struct sampler_reading sampler_read(const struct sampler *sampler)
{
    struct sampler_reading reading = {0};
    double *values = reading.values;
    for (enum state_field field = 0; field < STATE_FIELD_COUNT; field++)
        values[field] = NAN;
    sampler->read(sampler->context, &reading);

    for (enum state_field field = 0; field < STATE_FIELD_COUNT; field++) {
        struct error ignored;
        if (!reading_check(&(struct reading){.field = field, .value = values[field]}, &ignored))
            values[field] = NAN;
    }
    reading.clock_gated |= values[STATE_CLOCK_MHZ] == 0;
    if (reading.clock_gated)
        values[STATE_CLOCK_MHZ] = NAN;
    if (values[STATE_MEMORY_MHZ] == 0)
        values[STATE_MEMORY_MHZ] = NAN;
    if (values[STATE_POWER_W] == 0) /* a sensor that has not measured yet */
        values[STATE_POWER_W] = NAN;
    return reading;
}

struct sampler_reading sampler_glance(const struct sampler *sampler)
{
    if (sampler->averages) {
        sampler_read(sampler);
        poll(NULL, 0, sampler->period_ms);
    }
    return sampler_read(sampler);
}
