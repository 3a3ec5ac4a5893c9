/* plan: what holds for every series of a comparison: the takes, the evidence of state that they
 * offer, and the history. */
#ifndef GEAR_PLAN_H
#define GEAR_PLAN_H
#include "daemon/analysis/verdict/history.h"
#include "daemon/analysis/verdict/interleave.h"
#include "daemon/analysis/verdict/result.h"

/* The memory of one of the crew's workers. */
struct desk {
    struct pool pool;    /* lasts as long as the plan */
    struct pool scratch; /* for one step at a time */
};

struct plan {
    struct comparison *comparison;
    struct take *takes[SIDES]; /* as many as the comparison's run_counts */
    struct blocks blocks;      /* of an interleaved run */
    struct history history;
    size_t samples;     /* in all the takes */
    struct desk *desks; /* one for each worker */
    size_t worker;
    struct pool *scratch; /* that worker's */
};

/* Also fills in what the comparison says of its runs as a whole. Close it even after a failure. */
bool plan_open(const struct compare_request *request, struct comparison *comparison,
               struct plan *out);
void plan_close(struct plan *plan);

/* A copy with which that worker can measure rows while others do. It needs no closing. */
struct plan plan_for_worker(const struct plan *plan, size_t worker);

#endif
