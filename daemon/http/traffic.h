/* traffic: what the HTTP door has done since it opened. Any thread. */
#ifndef GEAR_TRAFFIC_H
#define GEAR_TRAFFIC_H
#include <stdatomic.h>
#include <stdint.h>

enum {
    TRAFFIC_STATUS_COUNT = 600,
};

struct traffic {
    int64_t opened_at_ns;                               /* Unix time */
    atomic_uint_fast64_t replies[TRAFFIC_STATUS_COUNT]; /* by status */
    atomic_int in_flight;
};

#endif
