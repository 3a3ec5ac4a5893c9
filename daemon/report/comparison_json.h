/* comparison_json: a comparison as the API gives it. */
#ifndef GEAR_COMPARISON_JSON_H
#define GEAR_COMPARISON_JSON_H
#include <jansson.h>

#include "daemon/analysis/compare.h"
#include "daemon/report/top.h"

/* A new reference, or NULL when out of memory. */
json_t *report_comparison(const struct comparison *comparison);

/* The same with only the largest effects, and every series that is slower. */
json_t *report_comparison_top(const struct comparison *comparison, const struct top *top);

/* For a request that was `alone`: no series, and a gate that rests on budgets. See gate_json.h. */
json_t *report_comparison_alone(const struct comparison *comparison, const char *why, bool allowed);

struct row;
json_t *report_row_identity(const struct row *row); /* {"name", "path", "kind", "track"} */

#endif
