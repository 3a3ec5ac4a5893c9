#include "clients/lib/screen.h"

#include <math.h>

#include "common/names.h"

_Static_assert((int)GEAR_THROTTLE == (int)STATE_THROTTLE, "state fields have the wire's numbers");

enum fault {
    FAULT_SERIES,
    FAULT_ARM,
    FAULT_DURATION,
    FAULT_FRAME,
    FAULT_TIME,
    FAULT_FIELD,
    FAULT_VALUE,
    FAULT_TOO_MANY,
};

static const char *const FAULTS[] = {
    [FAULT_SERIES] = "samples of a series that the run does not have were dropped; use a handle "
                     "that gear_name gave for this run",
    [FAULT_ARM] = "samples with an unknown arm were dropped; use one of enum gear_arm",
    [FAULT_DURATION] = "negative or impossibly long durations were kept as lost readings; "
                       "a counter may have been reset",
    [FAULT_FRAME] = "frame numbers outside 0 to 2^53 were kept as GEAR_NO_FRAME",
    [FAULT_TIME] = "times more than 52 days from the run's start were left out; name the clock "
                   "that they are on in gear_options, or set own_clock on the series",
    [FAULT_FIELD] = "readings of an unknown state were dropped; use one of enum gear_state_field",
    [FAULT_VALUE] = "impossible state readings were kept as unknown; samegear.h gives the units",
    [FAULT_TOO_MANY] = "the run reached its limit of samples or readings, and the rest were "
                       "dropped; record shorter runs",
};

/* Always false. */
static bool report(struct screen *screen, enum fault fault)
{
    if (!(screen->faults & 1U << fault))
        catalog_complain(screen->catalog, FAULTS[fault]);
    screen->faults |= 1U << fault;
    return false;
}

static int64_t run_time(struct screen *screen, int64_t time_ns)
{
    int64_t since_ns;
    if (!__builtin_sub_overflow(time_ns, screen->origin_ns, &since_ns) &&
        since_ns >= -SCREEN_MOST_TIME_NS && since_ns <= SCREEN_MOST_TIME_NS)
        return since_ns;
    report(screen, FAULT_TIME);
    return TIME_UNKNOWN;
}

/* A GPU's clock may count from 1970, which is past the wire's range. Only its differences mean
 * anything, and the remainder keeps those, alike for every series and writer. */
static int64_t own_time(int64_t time_ns)
{
    return time_ns % (MODEL_MAX_VALUE + 1);
}

static void mend(struct screen *screen, int64_t *value, int64_t unknown, enum fault fault)
{
    if ((*value < 0 || *value > MODEL_MAX_VALUE) && *value != unknown) {
        report(screen, fault);
        *value = unknown;
    }
}

bool screen_sample(struct screen *screen, const struct series_record *series, struct entry *entry)
{
    if (!series)
        return report(screen, FAULT_SERIES);
    if (entry->label.arm > GEAR_MODIFIED) /* to guess would put it on the wrong side of a verdict */
        return report(screen, FAULT_ARM);
    if (screen->samples == MODEL_MAX_SAMPLES)
        return report(screen, FAULT_TOO_MANY);

    mend(screen, &entry->duration_ns, DURATION_LOST, FAULT_DURATION);
    mend(screen, &entry->frame, FRAME_NONE, FAULT_FRAME);
    if (entry->start_ns != TIME_UNKNOWN)
        entry->start_ns = series->flags & SERIES_OWN_CLOCK ? own_time(entry->start_ns)
                                                           : run_time(screen, entry->start_ns);
    screen->samples++;
    return true;
}

bool screen_reading(struct screen *screen, const struct entry *entry, struct reading *out)
{
    if (entry->label.subject >= STATE_FIELD_COUNT)
        return report(screen, FAULT_FIELD);
    if (screen->readings == MODEL_MAX_READINGS)
        return report(screen, FAULT_TOO_MANY);
    *out = (struct reading){
        .start_ns = run_time(screen, entry->start_ns),
        .end_ns = TIME_UNKNOWN,
        .value = entry->value,
        .field = (enum state_field)entry->label.subject,
    };
    if (out->start_ns == TIME_UNKNOWN)
        return false;

    struct error ignored;
    if (!reading_check(out, &ignored)) {
        report(screen, FAULT_VALUE);
        out->value = NAN;
    }
    screen->readings++;
    return true;
}
