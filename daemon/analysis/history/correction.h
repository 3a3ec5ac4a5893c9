/* correction: what each run of a series would have cost in one and the same state.
 *
 * The series' response is a broken line along each axis of state, with slopes within the bounds of
 * state.h. It is fitted to differences that code seldom explains: those within a run, and those
 * between neighbouring runs. The fit is robust, so the few that span a change have no say. */
#ifndef GEAR_CORRECTION_H
#define GEAR_CORRECTION_H
#include "daemon/analysis/verdict/memo.h"

struct observation {
    const struct stays *stays;
    struct memo memo;
    double excess; /* the result: what its state added to its level, over the reference */
};

/* The runs are in the order of their commits, and were all measured with the instruments of
 * `reference`. False when out of memory. */
bool correction_apply(struct observation *runs, size_t count, const struct stays *reference,
                      struct pool *pool);

#endif
