/* benchmarks: one benchmark across the devices that ran it. */
#ifndef GEAR_SERVICE_BENCHMARKS_H
#define GEAR_SERVICE_BENCHMARKS_H
#include "daemon/service/service.h"
#include "daemon/store/surveys.h"

bool benchmarks_survey(struct service *service, const struct survey_query *query, json_t **out,
                       struct error *err);

/* The findings that come from setting the run with this row beside other devices' runs. They
 * change as those arrive, so they are no part of its summary, which must be made first. */
bool benchmarks_findings(struct service *service, int64_t run, json_t **out, struct error *err);

#endif
