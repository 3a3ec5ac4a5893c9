/* trend: the part of a series' variation that state can explain. The rest is its noise.
 * The fit is stiff on purpose. One that followed every cell would also swallow slow noise and a
 * changing scene whenever the state slides, and the interval would come out too narrow. */
#ifndef GEAR_TREND_H
#define GEAR_TREND_H
#include "daemon/analysis/verdict/sketch.h"

/* Cells that lie close together, taken as one. */
struct cell_group {
    size_t first, end;
    struct state state;
    double frames, mean_ns;
};

/* The cells from `first` on that lie within `width` of it. */
struct cell_group trend_group(const struct cell_cost *cells, size_t count, size_t first,
                              double width);

/* Fills in the cost to expect in each cell. */
void trend_fit(const struct cell_cost *cells, size_t count, double *expected_ns);

#endif
