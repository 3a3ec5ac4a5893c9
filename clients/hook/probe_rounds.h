/* probe_rounds: the runs of both probes, from their draw until their readings are recorded. A
 * reading is held back until it is known whether the app's work overlapped it. It has no lock. */
#ifndef GEAR_PROBE_ROUNDS_H
#define GEAR_PROBE_ROUNDS_H
#include "clients/hook/probe_plan.h"
#include "clients/hook/session.h"

enum {
    PROBE_MOST_ROUNDS = 8 /* in flight, or waiting to be judged */
};

struct probe_round {
    struct stamp frame;
    unsigned awaited;
    struct probe_interval took[PROBE_KINDS];
};

/* Set `session` and `plan.seed`, and leave the rest zero. */
struct probe_rounds {
    struct session *session;
    struct probe_plan plan;

    gear_series series[PROBE_KINDS];
    struct probe_round ring[PROBE_MOST_ROUNDS];
    uint64_t begun, judged;
    unsigned crowded; /* readings in a row that overlapped the app's work */
};

/* Once the kernels are ready. `own_clock` is as in gear_series_options. */
void probe_rounds_name(struct probe_rounds *rounds, const char *gpu, bool own_clock);

/* Call once for each frame. If it gives a round, run both probes and report each one's time. */
struct probe_round *probe_rounds_draw(struct probe_rounds *rounds, struct stamp frame, bool can);
void probe_rounds_took(struct probe_rounds *rounds, struct probe_round *round, enum probe_kind kind,
                       struct probe_interval took);

void probe_rounds_earn(struct probe_rounds *rounds, struct probe_interval work); /* the app's */

#endif
