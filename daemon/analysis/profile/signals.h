/* signals: the curves that tell of the device's speed over a run. States and drift read them. */
#ifndef GEAR_PROFILE_SIGNALS_H
#define GEAR_PROFILE_SIGNALS_H
#include "daemon/analysis/profile/pattern.h"

enum {
    SIGNALS_MAX_PROBES = 4,
    SIGNALS_MAX_WORK = 8,
};

struct series_curve {
    size_t series;
    struct curve curve;
};

struct signals {
    const struct run *run;
    const struct timeline *timeline;
    struct series_curve probes[SIGNALS_MAX_PROBES]; /* by name, so that runs agree on the first */
    size_t probe_count;
    struct series_curve work[SIGNALS_MAX_WORK]; /* the costliest GPU work first; or else frames */
    size_t work_count;

    /* In time, so they can be laid beside the others only if the timeline is timed. */
    struct curve readings[STATE_FIELD_COUNT];
    struct window reading_window;
};

/* Leaves `work` empty. The result borrows both arguments; release it with free. */
bool signals_new(const struct run *run, const struct timeline *timeline, struct signals **out,
                 struct error *err);
bool signals_add_work(struct signals *signals, struct error *err);

/* The costliest work that is not steady, with its pattern, or NULL. */
const struct series_curve *signals_moving_work(const struct signals *signals, struct pattern *out);

#endif
