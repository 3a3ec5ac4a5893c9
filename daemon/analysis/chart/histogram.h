/* histogram: how the cost of a frame is distributed on each side, in bins that the sides share. */
#ifndef GEAR_CHART_HISTOGRAM_H
#define GEAR_CHART_HISTOGRAM_H
#include "daemon/analysis/chart/sides.h"

enum {
    HISTOGRAM_MAX_BINS = 500,
};

struct histogram_side {
    size_t frames;
    double mean_ns, median_ns, p99_ns; /* NAN without frames */
    double shares[HISTOGRAM_MAX_BINS];
    double below, above; /* the shares outside the bins */
};

struct histogram {
    size_t bins; /* 0 without frames */
    double first_ns, width_ns;
    struct histogram_side sides[SIDES];
    size_t side_count;
};

/* There are fewer than `most_bins` if the timestamps are too coarse for them. */
bool histogram_make(const struct side_runs *sides, size_t side_count, size_t most_bins,
                    struct pool *pool, struct histogram *out);

#endif
