/* ancestry: the commits whose runs may be a run's baseline, nearest first. The daemon has no git,
 * so it is told. Whatever falls short of the true merge base is announced. */
#ifndef GEAR_ANCESTRY_H
#define GEAR_ANCESTRY_H
#include "clients/cli/checkout/merge_base.h"

enum {
    ANCESTRY_MOST_COMMITS = 1000,
};

/* Fill in the first group and leave the rest zero. All is borrowed. */
struct ancestry {
    const char *against; /* a branch, a selector, or a revision, which then becomes its commit */
    const json_t *run;   /* its head */
    const struct ci_job *job;
    bool may_fetch;
    struct printer *notes;

    json_t *commits;   /* an array of names; NULL leaves the choice to the daemon */
    bool is_cut_short; /* by a shallow clone */
    struct sha start;
    struct fetcher fetcher;
    struct buffer remote_ref; /* may hold the fetcher's branch */
};

/* Free it even after a failure. */
bool ancestry_find(struct ancestry *ancestry, struct error *err);
void ancestry_free(struct ancestry *ancestry);

/* For when no commit had runs. True if fetching has made the list longer. */
bool ancestry_extend(struct ancestry *ancestry);

#endif
