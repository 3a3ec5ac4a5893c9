/* compare: the verdict on a baseline and a candidate. Deterministic; any thread. */
#ifndef GEAR_COMPARE_H
#define GEAR_COMPARE_H
#include "daemon/analysis/digest.h"
#include "daemon/analysis/run.h"

#define COMPARE_DEFAULT_THRESHOLD 0.02
enum {
    COMPARE_MAX_RUNS = 100,    /* on each side */
    COMPARE_MAX_HISTORY = 200, /* the most recent runs */
};

struct compare_request {
    const struct run *baseline, *candidate; /* arrays */
    size_t baseline_count;
    size_t candidate_count; /* 0 compares the two arms of the one baseline run */

    /* Other runs of the baseline's project, benchmark and device, newest first. */
    const struct past_run *history;
    size_t history_count;

    double threshold;      /* a fraction */
    bool threshold_yields; /* to the default in the config of the first candidate, if it has one */
    bool alone;            /* there is no baseline: both sides are the candidate, for its budgets */
    bool force;            /* give a verdict even where the runs are incomparable */
    bool sequential;       /* the runs still grow, and this is one look of many */
    int64_t from_ns, to_ns; /* use only this part of each run; TIME_UNKNOWN leaves an end open */
};

struct comparison;

/* The result borrows from the request's runs. Incomparable runs are a result, not a failure. */
bool compare_runs(const struct compare_request *request, struct comparison **out,
                  struct error *err);
void comparison_free(struct comparison *comparison); /* accepts NULL */

#endif
