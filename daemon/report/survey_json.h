/* survey_json: a benchmark across devices. Each returns a new reference, or NULL when out of
 * memory. */
#ifndef GEAR_SURVEY_JSON_H
#define GEAR_SURVEY_JSON_H
#include <jansson.h>

#include "daemon/analysis/chart/survey.h"

json_t *report_survey(const struct survey *survey);

/* Findings, {"type", "text", "device"} with the device's id, for the passes in which one device's
 * unaccounted time stands apart. With `of_first`, only passes that the first device has count. */
json_t *report_odd_devices(const struct survey *survey, bool of_first);

#endif
