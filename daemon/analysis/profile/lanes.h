/* lanes: sorts the time on a page of the ledger into the things that work side by side. */
#ifndef GEAR_PROFILE_LANES_H
#define GEAR_PROFILE_LANES_H
#include "daemon/analysis/profile/ledger.h"

/* How long something was busy, and the series in it with the most time of its own. */
struct lane {
    double busy_ns;
    size_t culprit; /* or NO_SERIES */
    double culprit_ns;
};

struct lanes {
    struct lane gpu;
    struct lane compile; /* whole compilations; their threads count them too */
    struct lane thread;  /* the busiest; in a browser, the page and the GPU process go first */
    struct lane stacks;  /* the samples of that thread's JavaScript */
};

struct sorter;

bool sorter_new(const struct profile *profile, struct sorter **out, struct error *err);
void sorter_free(struct sorter *sorter); /* accepts NULL */
struct lanes sorter_sort(struct sorter *sorter, const struct page *page);

#endif
