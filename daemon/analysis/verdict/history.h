/* history: what the digests of earlier runs say about a series: how it responds to state, and how
 * far it differs between runs when the code does not. */
#ifndef GEAR_HISTORY_H
#define GEAR_HISTORY_H
#include "daemon/analysis/digest.h"
#include "daemon/analysis/verdict/memo.h"

struct history {
    struct remembered *items; /* by series, then newest first */
    size_t count;
    uint64_t instruments;
};

/* Reads the runs that were timed as `like` was. A damaged digest counts up to the damage. */
bool history_open(const struct past_run *runs, size_t count, const struct run_head *like,
                  uint64_t instruments, struct pool *pool, struct history *out);

void history_add_curves(const struct history *history, uint64_t key,
                        const struct sketch *like[SIDES], struct responses *curves);

/* How far the series swings within the more restless of the runs; 0 if nothing is known. */
double history_swing(const struct history *history, uint64_t key);

/* How far two runs of the same or neighbouring commits differ, 19 times out of 20, or NAN if there
 * are too few. With `equal_state`, only runs measured to be in the same state count. */
double history_spread(const struct history *history, uint64_t key, bool equal_state);

#endif
