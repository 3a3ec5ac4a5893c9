/* sides: finds the runs of a comparison whose sides are named by selectors. */
#ifndef GEAR_SERVICE_SIDES_H
#define GEAR_SERVICE_SIDES_H
#include "daemon/service/shortlist.h"

struct side_query {
    const char *name;     /* "baseline", for messages */
    const char *selector; /* fills in `runs`; NULL if they are given */
    struct id_list *runs;
    bool is_alone; /* no other selector can be meant, so messages leave the name out */
};

struct sides_query {
    struct side_query baseline, candidate;
    struct setting scope[SEARCH_MAX_SCOPE];
    size_t scope_count;
};

/* Each selector follows the other side's benchmark and device; of two, the candidate's goes first.
 * Finding nothing is an error. *selected is [{"side", "asked", "text"}] for the selectors that
 * were more than a run's id, or NULL if there were none. */
bool sides_resolve(struct service *service, const struct sides_query *query, json_t **selected,
                   struct error *err);

#endif
