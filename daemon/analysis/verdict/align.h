/* align: recognises two runs of the same replay, such as a fly-through that steps with the frame,
 * and finds how many frames one of them began before the other. */
#ifndef GEAR_ALIGN_H
#define GEAR_ALIGN_H
#include "daemon/analysis/verdict/costs.h"

/* How the cost rises and falls at the start of a run. A steady scene leaves it empty. */
struct contour {
    size_t count;
    float *rises;
};

/* `span` is from contour_span(), and must be equal for contours that are compared. */
size_t contour_span(size_t shortest_run_frames);
bool contour_make(const struct costs *costs, size_t span, struct pool *pool, struct contour *out);

/* True for the same replay. Then frame i of `a` shows what frame i + *lag of `b` shows. */
bool contour_align(const struct contour *a, const struct contour *b, long *lag);

#endif
