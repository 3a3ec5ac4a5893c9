#include "daemon/analysis/profile/state_label.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "common/names.h"
#include "common/units.h"

#define STEADY_CLOCK 1.015 /* the range of a clock that dips by one step */

struct label {
    char *text;
    size_t size;
};

PRINTF_LIKE(2) static void add_part(struct label label, const char *format, ...)
{
    char part[64];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(part, sizeof part, format, arguments);
    va_end(arguments);
    size_t used = strlen(label.text);
    if (used + 2 + strlen(part) < label.size)
        snprintf(label.text + used, label.size - used, "%s%s", used ? ", " : "", part);
}

/* To round numbers that lie 4 to 10% apart. */
static double round_coarsely(double value)
{
    double decade = pow(10, floor(log10(value))), leading = value / decade;
    double step = decade * (leading < 2 ? 0.1 : leading < 5 ? 0.2 : 0.5);
    return round(value / step) * step;
}

/* A clock that rests on one value, give or take dips, is named exactly. */
static void add_clock(struct label label, const char *prefix, const struct curve *clock,
                      struct window window)
{
    double values[CURVE_MAX_POINTS], high = curve_quantile(clock, window, 0.85);
    double median = curve_quantile(clock, window, 0.5);
    if (!(median >= 1))
        return;
    size_t count = curve_values(clock, window, values), resting = 0;
    for (size_t i = 0; i < count; i++)
        resting += values[i] == high;
    if (5 * resting >= count && high <= STEADY_CLOCK * curve_quantile(clock, window, 0.15))
        add_part(label, "%s%.0f MHz", prefix, high);
    else
        add_part(label, "%sabout %.0f MHz", prefix, round_coarsely(median));
}

static void add_probes(struct label label, const struct signals *signals, struct window window)
{
    struct short_text times[2];
    for (size_t i = 0; i < signals->probe_count && i < COUNT_OF(times); i++)
        times[i] = duration_text(
            round_coarsely(exp(curve_quantile(&signals->probes[i].curve, window, 0.5))));
    if (signals->probe_count == 1)
        add_part(label, "probe near %s", times[0].text);
    else if (signals->probe_count > 1)
        add_part(label, "probes near %s and %s", times[0].text, times[1].text);
}

static double usual(const struct signals *signals, enum state_field field, struct window window)
{
    return curve_quantile(&signals->readings[field], window, 0.5);
}

bool state_is_locked(const struct signals *signals, struct window readings)
{
    return usual(signals, STATE_LOCKED, readings) == 1;
}

void state_label(const struct signals *signals, struct window readings, struct window samples,
                 char *out, size_t size)
{
    struct label label = {out, size};
    const char *level = state_word(STATE_LEVEL, usual(signals, STATE_LEVEL, readings));
    double thermal = usual(signals, STATE_THERMAL, readings);
    bool locked = state_is_locked(signals, readings);
    out[0] = '\0';
    if (level)
        add_part(label, "%s", level);
    if (!(level && locked))
        add_clock(label, "", &signals->readings[STATE_CLOCK_MHZ], readings);
    if (!out[0])
        add_probes(label, signals, samples);
    if (locked)
        add_part(label, "locked");
    if (!(level && locked))
        add_clock(label, "memory ", &signals->readings[STATE_MEMORY_MHZ], readings);
    if (usual(signals, STATE_LOW_POWER, readings) == 1)
        add_part(label, "low power");
    if (thermal > THERMAL_NOMINAL || (thermal == THERMAL_NOMINAL && !out[0]))
        add_part(label, "thermal: %s", state_word(STATE_THERMAL, thermal));
    if (!out[0])
        add_part(label, "unknown");
}
