/* ledger: how long each series ran in each missed frame and in the frames that led up to it.
 * Samples count by their overlap with a frame if both are on the run's clock, else by its number.
 */
#ifndef GEAR_PROFILE_LEDGER_H
#define GEAR_PROFILE_LEDGER_H
#include "daemon/analysis/profile/budget.h"

struct entry {
    size_t series;
    double ns;
};

/* The series that ran in some frames, in the run's order. */
struct page {
    struct entry *entries;
    size_t count;
    int64_t from_ns, to_ns, first_frame, last_frame;
};

/* For listed miss i, page 2i is its lead-in and page 2i + 1 the frame itself. */
struct ledger {
    struct page pages[2 * BUDGET_MAX_LISTED];
    size_t count;
};

bool ledger_make(const struct profile *profile, const struct pace *pace,
                 const struct budget *budget, struct ledger *out, struct error *err);
void ledger_free(struct ledger *ledger); /* also after a failure */

#endif
