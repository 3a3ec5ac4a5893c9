/* pairs: estimates a series' change from pairs of runs, one from each side, and joins them. Runs
 * are paired in the order of their states, which leaves the smallest gaps. */
#ifndef GEAR_PAIRS_H
#define GEAR_PAIRS_H
#include "daemon/analysis/verdict/plan.h"

/* Reorders the sketches. Adds the results for shared states to `bands`. */
bool pairs_compare(struct plan *plan, uint64_t key, struct sketches sides[SIDES],
                   struct bands *bands, struct outcome *out);

#endif
