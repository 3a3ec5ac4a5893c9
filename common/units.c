#include "common/units.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

struct short_text duration_text(double ns)
{
    static const char *const UNITS[] = {"ns", "µs", "ms", "s"};
    struct short_text out = {"unknown"};
    if (!isfinite(ns))
        return out;

    size_t unit = 0;
    for (; unit < 3 && fabs(ns) >= 999.5; unit++)
        ns /= 1000;
    int decimals = unit == 0 || fabs(ns) >= 99.95 ? 0 : fabs(ns) >= 9.995 ? 1 : 2;
    snprintf(out.text, sizeof out.text, "%.*f %s", decimals, ns, UNITS[unit]);
    return out;
}

struct short_text timestamp_text(int64_t unix_ns)
{
    struct short_text out = {{0}};
    int64_t fraction = (unix_ns % NS_PER_S + NS_PER_S) % NS_PER_S;
    time_t seconds = (time_t)(unix_ns / NS_PER_S - (unix_ns % NS_PER_S < 0));
    struct tm parts;
    size_t size = strftime(out.text, 20, "%Y-%m-%dT%H:%M:%S", gmtime_r(&seconds, &parts));

    int decimals = 9;
    for (; decimals > 0 && fraction % 1000 == 0; decimals -= 3)
        fraction /= 1000;
    if (decimals > 0)
        size += (size_t)snprintf(out.text + size, 11, ".%0*d", decimals, (int)fraction);
    out.text[size] = 'Z';
    return out;
}

static bool take_number(const char **text, int digits, int least, int most, int *out)
{
    int value = 0;
    for (int i = 0; i < digits; i++, (*text)++) {
        if (!isdigit((unsigned char)**text))
            return false;
        value = value * 10 + (**text - '0');
    }
    *out = value;
    return value >= least && value <= most;
}

static bool take_one_of(const char **text, const char *characters)
{
    bool found = **text && strchr(characters, **text);
    *text += found;
    return found;
}

static bool take_date(const char **text, struct tm *parts)
{
    bool ok = take_number(text, 4, 1970, 2200, &parts->tm_year) && take_one_of(text, "-") &&
              take_number(text, 2, 1, 12, &parts->tm_mon) && take_one_of(text, "-") &&
              take_number(text, 2, 1, 31, &parts->tm_mday);
    parts->tm_year -= 1900;
    parts->tm_mon -= 1;
    return ok;
}

static bool take_time(const char **text, struct tm *parts, int64_t *fraction_ns)
{
    if (!take_number(text, 2, 0, 23, &parts->tm_hour) || !take_one_of(text, ":") ||
        !take_number(text, 2, 0, 59, &parts->tm_min))
        return false;
    if (take_one_of(text, ":") && !take_number(text, 2, 0, 59, &parts->tm_sec))
        return false;
    if (take_one_of(text, ".,")) {
        for (int64_t place = NS_PER_S / 10; isdigit((unsigned char)**text); place /= 10)
            *fraction_ns += (*(*text)++ - '0') * place;
    }
    return true;
}

static bool take_zone(const char **text, int64_t *east_s)
{
    /* In a URL's query an unescaped plus sign arrives as a space. */
    bool spaced = take_one_of(text, " ");
    if (!**text || take_one_of(text, "Zz"))
        return true;
    int sign = **text == '-' ? -1 : 1, hours, minutes = 0;
    if ((!take_one_of(text, "+-") && !spaced) || !take_number(text, 2, 0, 23, &hours))
        return false;
    if ((take_one_of(text, ":") || **text) && !take_number(text, 2, 0, 59, &minutes))
        return false;
    *east_s = (int64_t)sign * (hours * 3600 + minutes * 60);
    return true;
}

bool timestamp_parse(const char *text, int64_t *unix_ns, struct error *err)
{
    const char *at = text;
    struct tm parts = {0};
    int64_t fraction_ns = 0, east_s = 0;
    bool ok = take_date(&at, &parts);
    if (ok && take_one_of(&at, "Tt "))
        ok = take_time(&at, &parts, &fraction_ns) && take_zone(&at, &east_s);

    int day = parts.tm_mday; /* timegm moves 30 February into March */
    int64_t seconds = ok ? (int64_t)timegm(&parts) : 0;
    if (!ok || *at || parts.tm_mday != day)
        return error_input(err, "\"%.80s\" is not a time; write it like 2026-03-01T12:00:00Z",
                           text);
    *unix_ns = (seconds - east_s) * NS_PER_S + fraction_ns;
    return true;
}
