#include "clients/importer/core/wall_time.h"

#include <ctype.h>
#include <time.h>

#include "common/units.h"

/* Takes one of the `before` characters, if any are given, and then a number. */
static bool take_part(struct view *text, const char *before, int least, int most, int *out)
{
    if (*before && !(text->size > 0 && text->bytes[0] && strchr(before, text->bytes[0])))
        return false;
    size_t first = *before ? 1 : 0, at = first, end = first + (most > 99 ? 4 : 2);
    int value = 0;
    for (; at < end && at < text->size && isdigit((unsigned char)text->bytes[at]); at++)
        value = 10 * value + (text->bytes[at] - '0');
    if (at == first || value < least || value > most)
        return false;
    *text = view_after(*text, at);
    *out = value;
    return true;
}

static int64_t take_fraction(struct view *text)
{
    int64_t fraction_ns = 0, place = NS_PER_S;
    size_t at = 1;
    if (!view_starts(*text, "."))
        return 0;
    for (; at < text->size && isdigit((unsigned char)text->bytes[at]); at++)
        fraction_ns += (text->bytes[at] - '0') * (place /= 10);
    *text = view_after(*text, at);
    return fraction_ns;
}

static bool take_zone(struct view *text, int *east_s)
{
    int sign = view_starts(*text, "-") ? -1 : 1, hours = 0, minutes = 0;
    if (view_starts(*text, "Z"))
        *text = view_after(*text, 1);
    else if (!take_part(text, "+-", 0, 23, &hours))
        return false;
    else
        take_part(text, view_starts(*text, ":") ? ":" : "", 0, 59, &minutes);
    *east_s = sign * (3600 * hours + 60 * minutes);
    return true;
}

size_t wall_time_read(struct view text, struct wall_time *out)
{
    struct view rest = text;
    struct tm parts = {.tm_isdst = -1};
    if (!take_part(&rest, "", 1971, 2200, &parts.tm_year) ||
        !take_part(&rest, "-/", 1, 12, &parts.tm_mon) ||
        !take_part(&rest, "-/", 1, 31, &parts.tm_mday) ||
        !take_part(&rest, " T", 0, 23, &parts.tm_hour) ||
        !take_part(&rest, ":", 0, 59, &parts.tm_min) ||
        !take_part(&rest, ":", 0, 60, &parts.tm_sec))
        return 0;
    parts.tm_year -= 1900;
    parts.tm_mon -= 1;
    int64_t fraction_ns = take_fraction(&rest);
    int east_s = 0;
    out->zoned = take_zone(&rest, &east_s);
    int64_t seconds = out->zoned ? timegm(&parts) - east_s : mktime(&parts);
    out->unix_ns = seconds * NS_PER_S + fraction_ns;
    return text.size - rest.size;
}

void wall_time_start_run(struct import *import, struct wall_time start)
{
    time_t seconds = (time_t)(start.unix_ns / NS_PER_S);
    struct tm parts;
    char zone[16];
    builder_clock(import->builder, start.unix_ns);
    if (!start.zoned && !import_setting(import, "started_at") && localtime_r(&seconds, &parts) &&
        strftime(zone, sizeof zone, "%z", &parts))
        builder_warn(import->builder,
                     "The log's times name no zone, and were read as UTC%s. If it was recorded in "
                     "another, set started_at before adding state readings.",
                     zone);
}
