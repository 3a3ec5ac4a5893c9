/* simulate: makes runs of a made-up GPU, whose true costs are known. Seeded and portable. */
#ifndef GEAR_TEST_SIMULATE_H
#define GEAR_TEST_SIMULATE_H
#include "daemon/analysis/run.h"

#define FRAME_NS INT64_C(16666667)

struct dice {
    uint64_t state;
};

double dice_uniform(struct dice *dice, double low, double high);
double dice_normal(struct dice *dice);

/* How much longer work takes than at full speed, over the run: 0.1 is 10% longer. */
struct course {
    double start, end;
    double step_at; /* the share of the run at which it jumps; 0 makes it a steady slide */
};

/* Zero is a steady 600-frame run of one noiseless 1 ms pass that is bound by arithmetic. */
struct script {
    size_t frames, passes;
    double pass_ns;
    double change;       /* of the first pass: 0.03 is 3% more work */
    double memory_bound; /* the share of a pass that follows the memory clock instead */

    struct course core, memory;
    double probe_share, probe_noise; /* the share of frames with the two probes */
    bool clock_readings;
    int64_t tick_ns;

    double noise, correlation; /* of the passes, from frame to frame */
    double offset;             /* the standard deviation of a constant that differs between runs */
    double second_mode;        /* the share of frames that cost half as much again */
    unsigned most_calls;       /* a pass runs from none to this many times in a frame */
    double intrusions; /* per millisecond of work, by a process that holds the GPU for 1 ms */
    double camera, camera_at; /* how far a fly-through swings the cost, and its first frame */

    bool interleaved, fixed_order; /* then `change` applies to the modified arm only */
    int64_t started_at_s;          /* 0 is unknown */
};

/* The passes come first, named "pass 0" and so on. Free it with run_free. Aborts without memory. */
struct run simulate(const struct script *script, struct dice *dice);

/* For runs made by hand. The series has room for `capacity` samples. */
struct run run_empty(void);
struct series *run_add_series(struct run *run, const char *name, enum kind kind, size_t capacity,
                              unsigned columns);
void series_add_use(struct series *series, const char *shader, uint8_t arm); /* in their order */
void run_add_reading(struct run *run, int64_t start_ns, enum state_field field, double value);
void run_set(struct run *run, enum field field, const char *value);

#endif
