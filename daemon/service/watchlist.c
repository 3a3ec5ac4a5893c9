#include "daemon/service/watchlist.h"

#include "common/units.h"

/* A summary's age, counted in the times that it took to make. */
enum {
    DUE_AGE = 3, /* so that a watched run takes at most a quarter of a core */
    STALE_AGE = 10,
};

#define LEAST_STALE_NS (10 * NS_PER_S) /* longer than anyone waits between polls */

/* The run's item, or else the one that was made longest ago. */
static struct watched *find(struct watchlist *list, int64_t run)
{
    struct watched *oldest = list->items;
    for (struct watched *item = list->items; item < list->items + WATCHLIST_RUNS; item++) {
        if (item->run == run)
            return item;
        oldest = item->made_at_ns < oldest->made_at_ns ? item : oldest;
    }
    return oldest;
}

void watchlist_made(struct watchlist *list, int64_t run, int64_t began_ns, int64_t now_ns)
{
    *find(list, run) = (struct watched){run, now_ns, now_ns - began_ns, false};
}

bool watchlist_serves(struct watchlist *list, int64_t run, int64_t now_ns)
{
    struct watched *item = find(list, run);
    int64_t age_ns = now_ns - item->made_at_ns;
    if (item->run != run || (age_ns > LEAST_STALE_NS && age_ns > STALE_AGE * item->took_ns))
        return false;
    item->due |= age_ns >= DUE_AGE * item->took_ns;
    return true;
}

int64_t watchlist_take_due(struct watchlist *list)
{
    for (struct watched *item = list->items; item < list->items + WATCHLIST_RUNS; item++) {
        if (item->due) {
            item->due = false;
            return item->run;
        }
    }
    return 0;
}
