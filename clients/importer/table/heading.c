#include "clients/importer/table/heading.h"

#include <ctype.h>

#define FREQUENCIES "hz|khz|mhz|ghz"

/* These count as units after any separator. A single letter, as in "blur_w", needs brackets. */
#define WORD_UNITS                                                                                 \
    FREQUENCIES "|mw|watts|celsius|°c|°f|%|pct|percent|fps|count|bytes|kb|mb|gb|kib|mib|gib"
#define LETTER_UNITS "w|c|f|v|#"

/* Names are compared in lower case, without spaces and punctuation. */
static const struct {
    const char *names;
    enum role role;
    enum state_field field;
} PLAIN_NAMES[] = {
    {"frame|frames|frameindex|frameidx|framenumber|framenum|frameno|framenr|frameid", ROLE_FRAME,
     0},
    {"|unnamed0|index|idx|i|n|no|nr|id|row|sample|iteration|iter|run", ROLE_ROW, 0},
    {"alt|arm", ROLE_ARM, 0},
    {"pass|passname|name|label|marker|event|scope|zone|kernel|series", ROLE_PASS_NAME, 0},
    {"reasons|throttlereasons|clocksthrottlereasonsactive|clockseventreasonsactive", ROLE_REASONS,
     0},
    {"fps|framerate|drawcalls|triangles|width|height", ROLE_OTHER, 0},
    {"mhz|clock|clk|gpuclock|gpuclk|coreclock|gpucoreclock|smclock|graphicsclock|clockssm|"
     "clocksgr|clockscurrentsm|clockscurrentgraphics|freq|frequency|gpufreq|gpufrequency",
     ROLE_STATE, STATE_CLOCK_MHZ},
    {"memclock|memoryclock|memclk|gpumemclock|gpumemoryclock|clocksmem|clockscurrentmemory",
     ROLE_STATE, STATE_MEMORY_MHZ},
    {"temp|tempc|temperature|temperaturec|gputemp|gputempc|gputemperature|temperaturegpu",
     ROLE_STATE, STATE_TEMPERATURE_C},
    {"power|powerw|watts|gpupower|gpupowerw|powerdraw", ROLE_STATE, STATE_POWER_W},
    {"level|performancestate", ROLE_STATE, STATE_LEVEL},
    {"locked", ROLE_STATE, STATE_LOCKED},
    {"thermal|thermalstate", ROLE_STATE, STATE_THERMAL},
    {"lowpower", ROLE_STATE, STATE_LOW_POWER},
    {"throttle|throttled", ROLE_STATE, STATE_THROTTLE},
};

static const struct {
    const char *names;
    enum role role;
    enum kind kind;
} TIME_NAMES[] = {
    {"t|ts|time|timestamp|datetime|elapsed|elapsedtime|start|starttime|framestart", ROLE_TIME, 0},
    {"frame|frametime|frameduration|frameinterval|dt|deltatime", ROLE_DURATION, KIND_FRAME},
    {"probe|probealu|probearithmetic|probebandwidth|probememory", ROLE_DURATION, KIND_PROBE},
    {"cpu|cputime|cputotal|totalcpu|cpuframe|cpuframetime", ROLE_DURATION, KIND_CPU},
    {"total|totaltime|gpu|gputime|gputotal|totalgpu|gpuframe|gpuframetime", ROLE_TOTAL, KIND_GROUP},
};

static struct view without_brackets(struct view text)
{
    if (text.size >= 2 && strchr("([", text.bytes[0]) && strchr(")]", text.bytes[text.size - 1]))
        return view_trim((struct view){text.bytes + 1, text.size - 2});
    return text;
}

static bool is_word_unit(struct view text)
{
    return time_unit_named(text) != UNIT_UNKNOWN || view_among(text, WORD_UNITS);
}

bool heading_is_unit(struct view text)
{
    text = without_brackets(text);
    return is_word_unit(text) || view_among(text, LETTER_UNITS);
}

static bool unit_starts_at(struct view cell, size_t at)
{
    struct view rest = view_after(cell, at);
    char before = cell.bytes[at - 1];
    if (strchr("([", rest.bytes[0]))
        return heading_is_unit(rest);
    if (strchr(" _-/.,:", before))
        return is_word_unit(rest);
    return islower((unsigned char)before) && (view_is(rest, "Ms") || view_is(rest, "Us") ||
                                              view_is(rest, "Ns") || view_is(rest, "MHz"));
}

/* Takes the unit off the end of the name, and returns it. */
static struct view split_unit(struct view *name)
{
    struct view cell = *name;
    for (size_t at = 1; at < cell.size; at++) {
        if (!unit_starts_at(cell, at))
            continue;
        for (name->size = at; name->size > 1 && strchr(" _-/.,:", cell.bytes[name->size - 1]);)
            name->size--;
        if (name->size > 3 && view_is(view_after(*name, name->size - 3), " in"))
            name->size -= 3;
        return without_brackets(view_after(cell, at));
    }
    return is_word_unit(without_brackets(cell)) ? without_brackets(cell) : view_of("");
}

static struct view squeeze(struct view name, char *room, size_t capacity)
{
    size_t size = 0;
    for (size_t i = 0; i < name.size && size < capacity; i++) {
        unsigned char byte = (unsigned char)name.bytes[i];
        if (isalnum(byte) || byte >= 0x80)
            room[size++] = name.bytes[i];
    }
    return (struct view){room, size};
}

bool heading_state_power(enum state_field field, struct view unit, int *power)
{
    static const struct {
        const char *units;
        enum state_field field;
        int power;
    } UNITS[] = {
        {"hz", STATE_CLOCK_MHZ, -6},
        {"khz", STATE_CLOCK_MHZ, -3},
        {"mhz", STATE_CLOCK_MHZ, 0},
        {"ghz", STATE_CLOCK_MHZ, 3},
        {"w|watts", STATE_POWER_W, 0},
        {"mw", STATE_POWER_W, -3},
        {"c|°c|celsius", STATE_TEMPERATURE_C, 0},
    };
    field = field == STATE_MEMORY_MHZ ? STATE_CLOCK_MHZ : field;
    for (size_t i = 0; i < COUNT_OF(UNITS); i++) {
        if (UNITS[i].field == field && view_among(unit, UNITS[i].units)) {
            *power = UNITS[i].power;
            return true;
        }
    }
    return unit.size == 0;
}

static bool find_plain_role(struct view word, struct view unit, struct heading *heading)
{
    if (view_among(unit, FREQUENCIES) && view_among(word, "gpu|core|sm|mem|memory"))
        word = view_of(view_among(word, "mem|memory") ? "memclock" : "clock");
    for (size_t i = 0; i < COUNT_OF(PLAIN_NAMES); i++) {
        if (!view_among(word, PLAIN_NAMES[i].names))
            continue;
        heading->role = PLAIN_NAMES[i].role;
        heading->field = PLAIN_NAMES[i].field;
        if (heading->role == ROLE_STATE &&
            !heading_state_power(heading->field, unit, &heading->power))
            heading->role = ROLE_OTHER;
        return true;
    }
    if (unit.size > 0)
        heading->role = ROLE_OTHER;
    return unit.size > 0;
}

struct heading heading_read(struct view cell, struct view unit)
{
    struct heading heading = {.name = cell, .role = ROLE_DURATION, .kind = KIND_PASS};
    struct view own_unit = split_unit(&heading.name);
    unit = own_unit.size ? own_unit : without_brackets(unit);
    heading.unit = time_unit_named(unit);

    char room[40];
    struct view word = squeeze(heading.name, room, sizeof room);
    if (heading.unit == UNIT_UNKNOWN && find_plain_role(word, unit, &heading))
        return heading;
    for (size_t i = 0; i < COUNT_OF(TIME_NAMES); i++) {
        if (view_among(word, TIME_NAMES[i].names)) {
            heading.role = TIME_NAMES[i].role;
            heading.kind = TIME_NAMES[i].kind;
        }
    }
    return heading;
}
