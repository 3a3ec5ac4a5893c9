/* run_file: writes a run as the file of schema/run.schema.json, losing nothing. */
#ifndef GEAR_RUN_FILE_H
#define GEAR_RUN_FILE_H
#include <stdio.h>

#include "daemon/analysis/run.h"

/* False when out of memory. The caller checks the stream for errors. */
bool report_run_file(const struct run *run, FILE *out, struct error *err);

#endif
