/* summary: what one run shows by itself: figures for each series, GPU totals, states, findings. */
#ifndef GEAR_SUMMARY_H
#define GEAR_SUMMARY_H
#include "daemon/analysis/run.h"
#include "daemon/analysis/states.h"

/* Raise this when summaries or digests change. The daemon then remakes the stored ones. */
#define ANALYSIS_VERSION 1

/* Over the samples that were not lost. Without any, the doubles are NAN. */
struct series_summary {
    int64_t count, lost;
    double total_ns, mean_ns, median_ns, p95_ns, p99_ns;
};

struct summary {
    struct series_summary *series; /* one for each of the run's series */
    struct states states;
};

bool summary_make(const struct run *run, struct summary *out, struct error *err);
void summary_free(struct summary *summary);

#endif
