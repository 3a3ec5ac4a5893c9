/* summary: what one run shows by itself: figures for each series, GPU totals, states, findings. */
#ifndef GEAR_SUMMARY_H
#define GEAR_SUMMARY_H
#include "daemon/analysis/profile/bound.h"
#include "daemon/analysis/profile/budget.h"
#include "daemon/analysis/profile/drift.h"
#include "daemon/analysis/profile/gpu_time.h"
#include "daemon/analysis/run.h"
#include "daemon/analysis/states.h"

/* Raise this when summaries or digests change. The daemon then remakes the stored ones. */
#define ANALYSIS_VERSION 4

struct summary {
    struct series_summary *series; /* one for each of the run's series */
    struct coverage *coverage;     /* likewise */
    struct gpu_time gpu;
    struct states states;
    struct drift drift;
    struct budget budget;
    struct bound bound;
    int64_t frame_count; /* 0 for a trace that marks none */
    int64_t duration_ns; /* from the first start to the last end, or TIME_UNKNOWN */
    bool interleaved;
};

/* Fails only when out of memory, and then leaves nothing to free. */
bool summary_make(const struct run *run, struct summary *out, struct error *err);
void summary_free(struct summary *summary);

#endif
