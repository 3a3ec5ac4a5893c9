/* chrome_trace: a run as Chrome trace JSON, which Perfetto opens.
 *
 * Each track is a thread. Viewers drop a slice that only partly overlaps another on its thread, so
 * such work goes to further threads. Readings become counters, and so do the costs of series that
 * have frames but no start times. */
#ifndef GEAR_CHROME_TRACE_H
#define GEAR_CHROME_TRACE_H
#include <stdio.h>

#include "daemon/analysis/run.h"

/* Fails if nothing in the run has a time. The caller checks `out` for errors. */
bool report_chrome_trace(const struct run *run, FILE *out, struct error *err);

#endif
