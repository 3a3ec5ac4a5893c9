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

enum speed_source {
    SPEED_FROM_PROBE,
    SPEED_FROM_CLOCK,
    SPEED_FROM_TIMINGS,
};

enum {
    STATES_MAX_STRETCHES = 64,
};

struct stretch {
    /* "1980 MHz", "medium, locked", "probe near 100 µs", "thermal: serious", "unknown".
     * On one device the same state has the same label in every run. */
    char label[64];
    int64_t start_ns, end_ns; /* TIME_UNKNOWN in a run without start times */

    /* Half open; sample indices in a run without frames. Both are FRAME_NONE if the state changed
     * and the samples have no starts to tell when. */
    int64_t first_frame, end_frame;
    double share; /* of the run, from 0 to 1 */
    double speed; /* of the fastest stretch, by the probe, the clock or the timings; or NAN */
};

struct states {
    enum state_source source;
    enum speed_source speed_source;
    struct stretch *stretches; /* in order, without overlap; at least one */
    size_t count;
};

bool states_find(const struct run *run, struct states *out, struct error *err);

/* The same for a caller that has the signals already, with their work. */
struct signals;
bool states_from_signals(const struct signals *signals, struct states *out, struct error *err);

void states_free(struct states *states);

#endif
