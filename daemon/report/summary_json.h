/* summary_json: a run's summary as the API gives it. */
#ifndef GEAR_SUMMARY_JSON_H
#define GEAR_SUMMARY_JSON_H
#include <jansson.h>

#include "daemon/analysis/summary.h"

/* The members that docs/runs.md describes: a new reference, or NULL when out of memory. */
json_t *report_summary(const struct run *run, const struct summary *summary);

#endif
