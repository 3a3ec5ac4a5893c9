/* spikes: frames that cost far more than their neighbours. They are taken out of a series before
 * frames are matched by state, because the few matched frames might miss them. Those that recur
 * are then counted in full, from the whole run. */
#ifndef GEAR_SPIKES_H
#define GEAR_SPIKES_H
#include "daemon/analysis/verdict/costs.h"
#include "daemon/analysis/verdict/recurrence.h"

#define SPIKES_HITCH 2 /* times the cost of its neighbours */

struct spikes {
    struct recurrence events; /* the sizes are the nanoseconds taken out */
    size_t hitches;
    bool recurring; /* otherwise they are stray */
    bool periodic;
};

/* Writes the costs to `body`, with each spike lowered to its neighbours' median. */
struct spikes spikes_remove(const struct costs *costs, double *body);

/* The same, but without any spike `body` is left unwritten, which spares a copy. */
struct spikes spikes_remove_if_any(const struct costs *costs, double *body);

#endif
