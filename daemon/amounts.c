#include "daemon/amounts.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define DAY_NS 86400e9

struct unit {
    const char *name;
    double factor;
};

static bool parse(const char *text, const struct unit *units, double least, double most,
                  int64_t *out)
{
    char *end;
    double number = strtod(text, &end);
    if (end != text + strspn(text, "0123456789."))
        return false;
    end += *end == ' ';
    while (units->name && strcasecmp(end, units->name) != 0)
        units++;
    number *= units->factor;
    if (!(number >= least && number <= most))
        return false;
    *out = (int64_t)number;
    return true;
}

/* There is no "m": whoever meant months would lose all but the last minutes. */
bool amount_parse_age(const char *text, int64_t *out_ns, struct error *err)
{
    static const struct unit UNITS[] = {
        {"s", 1e9}, {"h", 3600e9}, {"d", DAY_NS}, {"w", 7 * DAY_NS}, {"y", 365 * DAY_NS}, {0},
    };
    return parse(text, UNITS, 1e9, 100 * 365 * DAY_NS, out_ns) ||
           error_input(err,
                       "\"%.80s\" is not an age from 1s to 100y; write it like 90d, with s, h, d, "
                       "w or y",
                       text);
}

bool amount_parse_size(const char *text, int64_t *out_bytes, struct error *err)
{
    static const struct unit UNITS[] = {
        {"M", 1e6},      {"MB", 1e6}, {"MiB", 0x1p20}, {"G", 1e9},      {"GB", 1e9},
        {"GiB", 0x1p30}, {"T", 1e12}, {"TB", 1e12},    {"TiB", 0x1p40}, {0},
    };
    return parse(text, UNITS, 1e6, 1e15, out_bytes) ||
           error_input(err,
                       "\"%.80s\" is not a size from 1MB to 1000TB; write it like 500MB or 20GiB",
                       text);
}
