#include <math.h>

#include "common/units.h"
#include "daemon/analysis/verdict/axis.h"
#include "daemon/analysis/verdict/estimate.h"

/* Drivers average the clock over about 100 ms and report it late, so the frames this near to a
 * change of reading may have run at either value. */
#define GUARD_NS (150 * NS_PER_MS)
#define TRANSITION 0.01     /* a change of one step is no more than the reading's own error */
#define CLOCK_ERROR 0.005   /* one reported value covers real clocks a step or so apart */
#define RESTLESS_ERROR 0.15 /* of the clock's own variation, which slow readings catch in part */

static double slowness_of(const struct reading *reading)
{
    if (reading->field == STATE_LEVEL)
        return -AXIS_LEVEL_STEP * reading->value;
    return reading->value > 0 ? -log(reading->value) : NAN;
}

/* Without start times, a value can be placed only if it is the only one. */
static double only_value(const struct run *run, enum state_field field)
{
    double only = NAN;
    for (size_t i = 0; i < run->reading_count; i++) {
        if (run->readings[i].field != field)
            continue;
        double slowness = slowness_of(&run->readings[i]);
        if (!isnan(only) && slowness != only)
            return NAN;
        only = slowness;
    }
    return only;
}

static void look_up(const struct reel *reel, enum state_field field, struct axis *axis)
{
    const struct run *run = reel->run;
    size_t next = 0;
    double slowness = NAN;
    int64_t end_ns = TIME_UNKNOWN;
    for (size_t slot = 0; slot < reel->count; slot++) {
        int64_t now = reel->starts_ns[slot];
        for (; next < run->reading_count && run->readings[next].start_ns <= now; next++) {
            if (run->readings[next].field == field) {
                slowness = slowness_of(&run->readings[next]);
                end_ns = run->readings[next].end_ns;
            }
        }
        bool holds = end_ns == TIME_UNKNOWN || now < end_ns;
        axis_fill(axis, slot, slot + 1, holds ? slowness : NAN, true);
    }
}

static void unsettle_transitions(const struct reel *reel, struct axis *axis)
{
    const int64_t *starts_ns = reel->starts_ns;
    size_t done = 0;
    for (size_t slot = 1; slot < reel->count; slot++) {
        if (!(fabsf(axis->slowness[slot] - axis->slowness[slot - 1]) > TRANSITION))
            continue;
        for (; done < reel->count && starts_ns[done] <= starts_ns[slot] + GUARD_NS; done++)
            axis->settled[done] = starts_ns[done] < starts_ns[slot] - GUARD_NS;
    }
}

static double variation(const struct axis *axis, size_t count)
{
    double known = 0, sum = 0, squares = 0;
    for (size_t slot = 0; slot < count; slot++) {
        if (!isnan(axis->slowness[slot])) {
            known++;
            sum += axis->slowness[slot];
            squares += square(axis->slowness[slot]);
        }
    }
    return known > 0 ? sqrt(fmax(0, squares / known - square(sum / known))) : 0;
}

void axis_from_readings(const struct reel *reel, enum state_field field, struct axis *axis)
{
    if (reel->starts_ns) {
        look_up(reel, field, axis);
        unsettle_transitions(reel, axis);
    } else {
        axis_fill(axis, 0, reel->count, only_value(reel->run, field), true);
    }
    axis->frame_error = CLOCK_ERROR;
    axis->mean_error = hypot(CLOCK_ERROR, RESTLESS_ERROR * variation(axis, reel->count));
}
