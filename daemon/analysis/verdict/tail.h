/* tail: the shape of a series' costs, which is shown beside the verdict on their mean. */
#ifndef GEAR_TAIL_H
#define GEAR_TAIL_H
#include "daemon/analysis/verdict/pool.h"

bool tail_p99(const double *ns, size_t count, struct pool *scratch, double *out_ns);

/* The refresh rate to whose interval these frame times stick, or 0. */
double tail_refresh_hz(const double *ns, size_t count);

#endif
