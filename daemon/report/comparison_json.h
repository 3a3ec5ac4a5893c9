/* comparison_json: a comparison as the API gives it. */
#ifndef GEAR_COMPARISON_JSON_H
#define GEAR_COMPARISON_JSON_H
#include <jansson.h>

#include "daemon/analysis/compare.h"

/* A new reference, or NULL when out of memory. */
json_t *report_comparison(const struct comparison *comparison);

#endif
