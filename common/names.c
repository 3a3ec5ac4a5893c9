#include "common/names.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "common/buffer.h"

static const char *const KINDS[KIND_COUNT + 1] = {
    "frame", "command_buffer", "group", "pass", "draw", "probe", "cpu", "compile", "js", NULL,
};

static const struct {
    const char *name;
    enum state_type type;
    double least, most;
    const char *words[5];
} STATES[STATE_FIELD_COUNT] = {
    [STATE_LEVEL] = {"level", STATE_WORD, 0, 2, {"minimum", "medium", "maximum"}},
    [STATE_LOCKED] = {"locked", STATE_BOOLEAN, 0, 1, {0}},
    [STATE_CLOCK_MHZ] = {"clock_mhz", STATE_NUMBER, 0, 1e5, {0}},
    [STATE_MEMORY_MHZ] = {"memory_mhz", STATE_NUMBER, 0, 1e5, {0}},
    [STATE_THERMAL] = {"thermal", STATE_WORD, 0, 3, {"nominal", "fair", "serious", "critical"}},
    [STATE_TEMPERATURE_C] = {"temperature_c", STATE_NUMBER, -273.15, 1000, {0}},
    [STATE_POWER_W] = {"power_w", STATE_NUMBER, 0, 1e5, {0}},
    [STATE_LOW_POWER] = {"low_power", STATE_BOOLEAN, 0, 1, {0}},
    [STATE_THROTTLE] = {"throttle", STATE_WORD, 0, 3, {"none", "power", "thermal", "other"}},
};

static bool choose(const char *what, const char *const *words, const char *word, int *out,
                   struct error *err)
{
    for (int i = 0; words[i]; i++) {
        if (strcasecmp(words[i], word) == 0) {
            *out = i;
            return true;
        }
    }
    struct buffer choices = {0};
    for (int i = 0; words[i]; i++)
        buffer_print(&choices, "%s%s", i == 0 ? "" : words[i + 1] ? ", " : " or ", words[i]);
    error_input(err, "\"%.80s\" is not a %s; use %s", word, what, buffer_text(&choices));
    buffer_free(&choices);
    return false;
}

const char *kind_name(enum kind kind)
{
    return KINDS[kind];
}

bool kind_parse(const char *name, enum kind *out, struct error *err)
{
    int index;
    if (!choose("kind", KINDS, name, &index, err))
        return false;
    *out = (enum kind)index;
    return true;
}

const char *state_name(enum state_field field)
{
    return STATES[field].name;
}

enum state_type state_type(enum state_field field)
{
    return STATES[field].type;
}

bool state_find(const char *name, enum state_field *out)
{
    for (enum state_field field = 0; field < STATE_FIELD_COUNT; field++) {
        if (strcmp(STATES[field].name, name) == 0) {
            *out = field;
            return true;
        }
    }
    return false;
}

static bool possible(enum state_field field, double value)
{
    return value >= STATES[field].least && value <= STATES[field].most &&
           (STATES[field].type == STATE_NUMBER || value == (int)value);
}

const char *state_word(enum state_field field, double value)
{
    bool named = STATES[field].type == STATE_WORD && possible(field, value);
    return named ? STATES[field].words[(int)value] : NULL;
}

bool state_parse_word(enum state_field field, const char *word, double *out, struct error *err)
{
    int index;
    if (!choose(field == STATE_LEVEL ? "level" : "known state", STATES[field].words, word, &index,
                err))
        return false;
    *out = index;
    return true;
}

bool reading_check(const struct reading *reading, struct error *err)
{
    enum state_field field = reading->field;
    if (reading->start_ns < -MODEL_MAX_VALUE || reading->start_ns > MODEL_MAX_VALUE ||
        reading->end_ns > MODEL_MAX_VALUE)
        return error_limit(err, "a %s reading lies more than 104 days from the run's start",
                           state_name(field));
    if (reading->end_ns != TIME_UNKNOWN && reading->end_ns < reading->start_ns)
        return error_input(err, "a %s reading ends before it starts", state_name(field));
    if (!isnan(reading->value) && !possible(field, reading->value))
        return error_input(err, "%s cannot be %g; it runs from %g to %g", state_name(field),
                           reading->value, STATES[field].least, STATES[field].most);
    return true;
}
