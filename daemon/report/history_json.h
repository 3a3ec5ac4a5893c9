/* history_json: a history as the API gives it. Each result is a new reference, or NULL when out of
 * memory. */
#ifndef GEAR_HISTORY_JSON_H
#define GEAR_HISTORY_JSON_H
#include <jansson.h>

#include "common/units.h"
#include "daemon/analysis/history/line.h"

struct history_report {
    const struct history_line *line;
    const struct line_runs *runs;
    const struct chronicle *chronicle;
    const struct strand *shown; /* whose trend is given; NULL picks the most pressing */
    const char *site;           /* what links start with */
};

json_t *report_history(const struct history_report *report);
json_t *report_history_lines(const struct lines_found *lines);

/* Whether `name` is the strand's id, or its path with slashes, or the end of that path. */
bool report_strand_is_named(const struct chronicle *chronicle, const struct strand *strand,
                            const char *name);

#endif
