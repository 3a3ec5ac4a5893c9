/* fetch: brings a clone the history that it lacks, a step at a time. It changes only a
 * remote-tracking branch and the clone's depth. Each step, and each failure, is told to the user.
 */
#ifndef GEAR_FETCH_H
#define GEAR_FETCH_H
#include "clients/cli/checkout/git.h"
#include "clients/cli/terminal/printer.h"

/* Fill in the first group and leave the rest zero. */
struct fetcher {
    const char *branch;  /* may be NULL */
    bool is_remote_only; /* it was named as REMOTE/BRANCH, so a local one does not count */
    struct sha commit;   /* its history is deepened too */
    struct printer *notes;
    bool is_stopped; /* forbidden, or a fetch has failed */

    char remote[256];
    size_t deepenings;
};

/* "origin", or else the first remote; "" if there is none. */
const char *fetcher_remote(struct fetcher *fetcher);

/* Each is true if it fetched. `is_missing` says that the clone has none of the branch. */
bool fetch_branch(struct fetcher *fetcher, bool is_missing);
bool fetch_deeper(struct fetcher *fetcher); /* false once the clone is not shallow */

#endif
