#include "clients/cli/typed.h"

#include "clients/importer/core/decimal.h"
#include "common/model.h"
#include "common/utf8.h"

#define LARGEST_THRESHOLD 0.99

struct reading_text {
    struct view whole, suffix;
    struct decimal number;
    bool is_number, is_last;
};

static struct reading_text split(struct view text)
{
    struct reading_text out = {.whole = view_trim(text)};
    size_t size = decimal_read(out.whole, &out.number);
    out.suffix = view_trim(view_after(out.whole, size));
    out.is_number = size > 0 && !out.number.negative;
    return out;
}

bool typed_threshold(const char *text, double *fraction, struct error *err)
{
    struct reading_text typed = split(view_of(text));
    bool percent = view_is(typed.suffix, "%");
    if (!typed.is_number || (!percent && typed.suffix.size > 0))
        return error_input(err, "--threshold is \"%.80s\"; write it like 2%% or 0.02", text);
    double number = decimal_real(typed.number);
    *fraction = percent ? number / 100 : number;
    if (!percent && number >= 1 && number < 100)
        return error_input(err, "--threshold %g would be %g%%; write %g%% or %g", number,
                           100 * number, number, number / 100);
    return *fraction <= LARGEST_THRESHOLD ||
           error_input(err, "--threshold is \"%.80s\"; the most is %g%%", text,
                       100 * LARGEST_THRESHOLD);
}

/* Moves *list past the next figure and its comma. */
static struct reading_text take(const char **list)
{
    size_t size = strcspn(*list, ",");
    struct reading_text reading = split((struct view){*list, size});
    reading.is_last = !(*list)[size];
    *list += size + !reading.is_last;
    return reading;
}

/* Nobody pads a reading with zeros, so "050" is the tail of "1,050" or of a decimal comma. */
static bool is_tail(struct view text)
{
    return view_starts(text, "0") && view_starts_with_digit(view_after(text, 1));
}

/* The unit of the figures that have none of their own. */
static bool find_shared_unit(const char *list, const char *fallback, enum time_unit *out,
                             struct error *err)
{
    size_t count = 0, with_unit = 0;
    struct reading_text reading;
    do {
        reading = take(&list);
        *out = time_unit_named(reading.suffix);
        if (!reading.is_number || (reading.suffix.size > 0 && *out == UNIT_UNKNOWN))
            return error_input(err,
                               "\"%.*s\" is not a time; write it like 2.7ms, in ns, us, ms or s",
                               VIEW_QUOTED(reading.whole));
        if (count > 0 && is_tail(reading.whole))
            return error_input(err,
                               "a comma starts a new reading, here \"%.*s\"; write 1050 for 1,050 "
                               "and 2.05 for 2,05",
                               VIEW_QUOTED(reading.whole));
        count++;
        with_unit += *out != UNIT_UNKNOWN;
    } while (!reading.is_last);

    if (with_unit == 0 && fallback)
        *out = time_unit_named(view_of(fallback));
    if (with_unit == 0 && *out == UNIT_UNKNOWN)
        return error_input(err, "the unit is missing; end the figures with ns, us, ms or s");
    return with_unit == 0 || with_unit == count || (with_unit == 1 && *out != UNIT_UNKNOWN) ||
           error_input(err, "put a unit after the last figure only, or after each");
}

static bool read_durations(const char *list, enum time_unit shared, json_t *durations,
                           struct error *err)
{
    struct reading_text reading;
    do {
        reading = take(&list);
        enum time_unit unit = reading.suffix.size > 0 ? time_unit_named(reading.suffix) : shared;
        int64_t ns;
        if (!decimal_scale(reading.number, unit, &ns) || ns > MODEL_MAX_VALUE)
            return error_limit(err, "\"%.*s\" is too long a time", VIEW_QUOTED(reading.whole));
        if (json_array_append_new(durations, json_integer(ns)) != 0)
            return error_memory(err);
    } while (!reading.is_last);
    return true;
}

bool typed_series(const char *text, const char *unit, json_t **out, struct error *err)
{
    const char *equals = strrchr(text, '=');
    struct view name = view_trim((struct view){text, equals ? (size_t)(equals - text) : 0});
    if (!equals || name.size == 0 || !utf8_valid(name.bytes, name.size))
        return error_input(err, "\"%.80s\" is not NAME=TIMES; write it like lighting=2.7,2.5,3.0ms",
                           text);
    enum time_unit shared;
    json_t *series = json_pack("{s:s%, s:[]}", "name", name.bytes, name.size, "durations");
    if (!find_shared_unit(equals + 1, unit, &shared, err) ||
        !read_durations(equals + 1, shared, json_object_get(series, "durations"), err)) {
        json_decref(series);
        return error_at(err, "%.*s", VIEW_QUOTED(name));
    }
    *out = series;
    return true;
}
