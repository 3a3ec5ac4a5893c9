/* drift: whether a run's timings moved as it went on, and whether the device moved them. */
#ifndef GEAR_PROFILE_DRIFT_H
#define GEAR_PROFILE_DRIFT_H
#include "daemon/analysis/profile/signals.h"
#include "daemon/analysis/states.h"

/* What tells of the device's speed apart from the program's own work. */
enum witness {
    WITNESS_NONE,
    WITNESS_PROBE,
    WITNESS_CLOCK,
    WITNESS_MEMORY_CLOCK,
    WITNESS_LOCK,  /* the run declares a locked state */
    WITNESS_STATE, /* a level or a thermal state changed at about that time */
};

enum drift_cause {
    CAUSE_UNKNOWN,
    CAUSE_DEVICE,
    CAUSE_WORKLOAD, /* the witness held still */
    CAUSE_BOTH,     /* the witness moved, and the series moved in a way of its own */
};

struct drift {
    enum shape shape; /* SHAPE_STEADY if there is nothing to tell */
    enum drift_cause cause;
    enum witness witness;
    size_t series; /* or NO_SERIES if only the witness moved */

    /* Fractions: 0.1 takes 10% longer. NAN if unknown. */
    double change, witness_change;
    int moves;

    /* Where it moved. Times count from the run's start, and may be TIME_UNKNOWN. */
    int64_t from_ns, to_ns, from_frame, to_frame;
    size_t state_before, state_after; /* indices of stretches, for WITNESS_STATE */
};

/* The signals must hold their work. */
void drift_find(const struct signals *signals, const struct states *states, struct drift *out);

#endif
