/* forks: after a force push, a branch's runs lie on several lines of commits. This keeps the line
 * of the newest. A commit goes only if parents or commit times prove that it is on another. */
#ifndef GEAR_FORKS_H
#define GEAR_FORKS_H
#include "daemon/analysis/history/lineage.h"

struct replaced {
    size_t count;
    const char *newest; /* its id, or NULL */
};

/* Takes commits in lineage_order's order. False when out of memory. */
bool forks_prune(struct commits *commits, struct pool *pool, struct replaced *out);

#endif
