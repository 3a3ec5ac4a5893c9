/* figures: the plain statistics of each series. */
#ifndef GEAR_PROFILE_FIGURES_H
#define GEAR_PROFILE_FIGURES_H
#include "daemon/analysis/run.h"

/* Over the samples that were not lost. Without any, the doubles are NAN. */
struct series_summary {
    int64_t count, lost;
    double total_ns, mean_ns, median_ns, p95_ns, p99_ns, min_ns, max_ns;
    double per_frame_ns; /* over all the run's frames; a lost reading counts as an average one */
    bool timed;          /* there are samples, and each has a start */
};

/* Fills one item of `out` for each of the run's series. */
bool figures_make(const struct run *run, size_t frame_count, struct series_summary *out,
                  struct error *err);

#endif
