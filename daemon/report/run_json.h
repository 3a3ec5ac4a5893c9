/* run_json: a run's description as the API gives it. Each returns a new reference, or NULL when
 * out of memory. */
#ifndef GEAR_RUN_JSON_H
#define GEAR_RUN_JSON_H
#include <jansson.h>

#include "daemon/analysis/run.h"

/* What a run file says too: the fields, device, started_at, tags, conditions, status and lost.
 * What is not known is null. */
json_t *report_run_fields(const struct run_head *head);

/* Those but the config, which is long, with the id and what else the daemon knows. */
json_t *report_run_head(const struct run_head *head);

json_t *report_shaders(const struct run *run); /* {NAME: {"language", "hash", "source"}} */

#endif
