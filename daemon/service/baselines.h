/* baselines: finds the runs that a change should be held against. Call inside a read. */
#ifndef GEAR_BASELINES_H
#define GEAR_BASELINES_H
#include "daemon/service/selectors.h"

enum {
    BASELINE_MAX_ANCESTORS = 1000,
    BASELINE_NO_DISTANCE = -1,
};

struct baseline_query {
    const char *against; /* a selector; with ancestors, only a label */
    /* Commits as JSON strings: the merge base, then its ancestors, nearest first. NULL leaves the
     * choice to what the stored runs tell. */
    const json_t *ancestors;
};

struct baseline {
    struct selection selection;
    int distance; /* the index of its commit among the ancestors, or BASELINE_NO_DISTANCE */
};

/* `run` is the first of `runs`, which have whole ids. Finding nothing is a result, not a failure.
 * *out starts as zero, and the caller frees its selection either way. */
bool baselines_find(struct db *db, const struct baseline_query *query, const struct run_head *run,
                    const struct id_list *runs, struct baseline *out, struct error *err);

#endif
