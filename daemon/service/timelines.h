/* timelines: a window or a frame of a run as the API gives it, from as few samples as it takes. */
#ifndef GEAR_SERVICE_TIMELINES_H
#define GEAR_SERVICE_TIMELINES_H
#include <jansson.h>

#include "daemon/analysis/chart/layout.h"
#include "daemon/store/store.h"

enum {
    TIMELINES_DEFAULT_WIDTH = 1200,
};

struct timeline_query {
    int64_t frame;          /* or FRAME_NONE, to use the times */
    int64_t from_ns, to_ns; /* TIME_UNKNOWN for that end of the run */
    size_t width;
};

/* The query whose answer is stored with the summary of a large run. */
#define TIMELINES_WHOLE_RUN                                                                        \
    ((struct timeline_query){FRAME_NONE, TIME_UNKNOWN, TIME_UNKNOWN, TIMELINES_DEFAULT_WIDTH})

/* Draws from the layout of a whole run. */
bool timelines_draw(const struct layout *layout, const struct timeline_query *query,
                    struct pool *pool, json_t **out, struct error *err);

/* The same answer without unpacking the run: the stored one, or one drawn from a few chunks. NULL
 * if it takes the whole run after all, and on any fault, which unpacking that meets and reports.
 * Call outside a transaction. */
json_t *timelines_from_store(struct store *store, int64_t run, const struct timeline_query *query);

#endif
