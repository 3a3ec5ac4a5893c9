/* The sampler of the whole machine, over thermal.h. */
#include <math.h>
#include <stdlib.h>

#include "clients/state/finders.h"
#include "clients/state/thermal.h"

static void read_machine(void *context, struct sampler_reading *reading)
{
    reading->values[STATE_THERMAL] = thermal_state(context);
    reading->values[STATE_LOW_POWER] = thermal_low_power(context);
}

void machine_find(struct survey *survey)
{
    struct thermal_reader *reader = malloc(sizeof *reader);
    if (!reader || !thermal_open(reader)) {
        survey_lacks(survey, "thermal", "", "", "NSProcessInfo gives no thermal state");
        free(reader);
        return;
    }
    unsigned low_power = isnan(thermal_low_power(reader)) ? 0 : SAMPLER_FIELD(STATE_LOW_POWER);
    survey_add(survey, &(struct sampler){.name = "thermal",
                                         .id = "thermal",
                                         .fields = SAMPLER_FIELD(STATE_THERMAL) | low_power,
                                         .period_ms = 250,
                                         .read = read_machine,
                                         .close = free,
                                         .context = reader});
}
