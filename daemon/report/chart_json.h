/* chart_json: charts as columns of JSON. Each returns a new reference, or NULL when out of memory.
 */
#ifndef GEAR_CHART_JSON_H
#define GEAR_CHART_JSON_H
#include <jansson.h>

#include "daemon/analysis/chart/histogram.h"
#include "daemon/analysis/chart/lines.h"
#include "daemon/analysis/chart/scatter.h"

json_t *report_lines(const struct run *run, const struct lines *lines);

json_t *report_spread(const struct side_runs *sides, const struct histogram *histogram,
                      const struct scatters *scatters);

#endif
