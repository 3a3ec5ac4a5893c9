/* surveys: reads a benchmark's figures on each device, from finished runs with current summaries.
 * Call inside a transaction. Faults stay in `db`, and the caller frees *out even after one. */
#ifndef GEAR_SURVEYS_H
#define GEAR_SURVEYS_H
#include "daemon/analysis/chart/survey.h"
#include "daemon/store/db.h"

struct survey_query {
    const char *project, *benchmark;
    const char *variant, *branch, *commit; /* each may be NULL; a commit matches from its start */
};

void surveys_load(struct db *db, const struct survey_query *query, struct survey *out);

/* This run for its own device, which comes first, and the newest run of the same benchmark and
 * timing on each other device. There are no states. Empty if the run names no device. */
void surveys_load_around(struct db *db, int64_t run, struct survey *out);

#endif
