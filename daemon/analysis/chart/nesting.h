/* nesting: all of a track's slices in lanes where they nest strictly, as trace viewers demand of
 * a thread. A slice lies under another only if that is its ancestor and holds all of it. */
#ifndef GEAR_CHART_NESTING_H
#define GEAR_CHART_NESTING_H
#include "daemon/analysis/chart/layout.h"

enum {
    NESTING_MAX_LANES = 256,
    NESTING_NO_LANE = NESTING_MAX_LANES, /* that many others overlap it */
};

struct nested_slice {
    int64_t start_ns, end_ns;
    uint32_t series, index; /* of the sample */
    uint32_t under;         /* the slice that holds it, or UINT32_MAX */
    uint16_t depth, lane;
};

struct nesting {
    struct nested_slice *slices; /* by start, the outer one first */
    size_t count, lanes;
};

bool nesting_make(const struct layout *layout, const struct layout_track *track, struct pool *pool,
                  struct nesting *out);

#endif
