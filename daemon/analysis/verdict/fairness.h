/* fairness: whether runs were taken under circumstances that allow a fair comparison. */
#ifndef GEAR_FAIRNESS_H
#define GEAR_FAIRNESS_H
#include "daemon/analysis/verdict/take.h"

enum mismatch {
    MISMATCH_NONE,
    MISMATCH_DEVICE,
    MISMATCH_BENCHMARK,
    MISMATCH_CONDITION,
    MISMATCH_TIMING,
    MISMATCH_LOCK,
};

/* The state that a run declares to be locked from start to end. */
struct lock {
    bool held;
    double level, clock_mhz; /* NAN if not given */
};

struct fairness {
    enum mismatch mismatch;
    const struct run *runs[SIDES]; /* one run, and the first that differs from it */
    const char *condition;         /* the name of the one that differs */
    struct lock locks[SIDES];      /* of those two runs */

    bool locked;       /* all runs, in one state: locks[0] */
    bool locks_differ; /* two runs are locked in different states */
    bool modes_differ; /* in being locked, in low-power mode, or in the worst thermal state */
    bool hosts_differ;
};

/* Different locks are reported only in `locks_differ`, since a probe can make up for them. */
struct fairness fairness_examine(const struct take *const *takes, size_t count);

/* Whether the mismatch is that only one of the two runs shared its GPU. */
bool fairness_differs_in_sharing(const struct fairness *fairness);

/* Whether two runs have equal conditions and the same kind of timing. */
bool fairness_is_alike(const struct run_head *a, const struct run_head *b);

const char *fairness_condition(const struct run_head *head, const char *name); /* or NULL */
bool fairness_is_capture(const struct run_head *head);
bool fairness_is_shared(const struct run_head *head); /* its GPU, with another program */

/* The highest value of a field in the run's readings, or NAN. */
double fairness_highest(const struct run *run, enum state_field field);

#endif
