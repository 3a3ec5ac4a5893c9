/* gate_json: whether a build may pass, and why: the verdict and the budgets together.
 * Each returns a new reference, or NULL when out of memory. */
#ifndef GEAR_GATE_JSON_H
#define GEAR_GATE_JSON_H
#include <jansson.h>

#include "daemon/analysis/compare.h"

json_t *report_gate(const struct comparison *comparison);

/* For a request that was `alone`. `why` says that there is no baseline, which is an error unless
 * it is `allowed`. */
json_t *report_gate_alone(const struct comparison *comparison, const char *why, bool allowed);

#endif
