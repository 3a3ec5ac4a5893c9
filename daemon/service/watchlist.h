/* watchlist: the large runs that someone polls while they are recorded. A summary of one takes
 * longer than a page may wait, so the last one is shown while the next is made in the background.
 * Zero is empty. Use from one thread at a time. Times are monotonic. */
#ifndef GEAR_WATCHLIST_H
#define GEAR_WATCHLIST_H
#include <stdbool.h>
#include <stdint.h>

enum {
    WATCHLIST_RUNS = 16,
};

struct watchlist {
    struct watched {
        int64_t run; /* its row, or 0 */
        int64_t made_at_ns, took_ns;
        bool due;
    } items[WATCHLIST_RUNS];
};

/* Notes that a summary of a run that is still recording has been stored. */
void watchlist_made(struct watchlist *list, int64_t run, int64_t began_ns, int64_t now_ns);

/* Whether the stored summary is new enough to show. It may then become due. */
bool watchlist_serves(struct watchlist *list, int64_t run, int64_t now_ns);

int64_t watchlist_take_due(struct watchlist *list); /* a run to summarise again, or 0 */

#endif
