/* states: cuts a run into stretches of steady performance state, and labels them for people. */
#ifndef GEAR_STATES_H
#define GEAR_STATES_H
#include "daemon/analysis/run.h"

/* What a run's stretches were cut by, best first. */
enum state_source {
    SOURCE_LOCKED,
    SOURCE_PROBE,
    SOURCE_READINGS,
    SOURCE_TIMINGS, /* change points; the state itself is unknown */
};

struct stretch {
    char label[64];           /* "1980 MHz", "medium, locked", "probe at 85% speed", "unknown" */
    int64_t start_ns, end_ns; /* TIME_UNKNOWN in a run without start times */
    int64_t first_frame, end_frame; /* half open; sample indices in a run without frames */
    double share;                   /* of the run, from 0 to 1 */
};

struct states {
    enum state_source source;
    struct stretch *stretches; /* in order, without overlap; at least one */
    size_t count;
};

bool states_find(const struct run *run, struct states *out, struct error *err);
void states_free(struct states *states);

#endif
