/* survey: one benchmark's passes across devices and states, from the figures that summaries left.
 * It reads no samples. A cost comes only from runs that stayed in one state. */
#ifndef GEAR_CHART_SURVEY_H
#define GEAR_CHART_SURVEY_H
#include "daemon/analysis/run.h"

#define SURVEY_NO_PASS SIZE_MAX

enum {
    SURVEY_MAX_DEVICES = 32,
    SURVEY_MAX_STATES = 6,   /* of a device */
    SURVEY_MAX_REPEATS = 10, /* in a state */
    SURVEY_MAX_PASSES = 100,
};

/* NAN where there is none. */
struct pass_figures {
    double per_frame_ns, unaccounted_share;
    double jitter; /* how far its 95th percentile lies above its median */
    size_t pass;   /* filled by survey_match; or SURVEY_NO_PASS */
};

/* A head, and only the costliest GPU and frame series with their ancestors. */
struct surveyed_run {
    struct run run;
    struct pass_figures *figures; /* for each of those */
};

/* The newest run in this state, and earlier ones of the same code, timing and conditions. */
struct survey_state {
    char *label;
    struct surveyed_run runs[SURVEY_MAX_REPEATS];
    size_t count;
};

struct survey_device {
    int64_t row; /* 0 for the runs that name none */
    char *gpu, *machine;
    int64_t runs, left_out;
    struct surveyed_run newest; /* in whatever state */
    struct survey_state *states;
    size_t state_count;
};

struct survey_pass {
    const struct run *run; /* the first that has it */
    size_t series;
    uint64_t key;
    size_t parent; /* an earlier pass, or SURVEY_NO_PASS */
};

/* Zero is empty. It owns its devices and all that they point to. */
struct survey {
    struct survey_device *devices; /* the one used last comes first */
    size_t device_count;
    struct survey_pass passes[SURVEY_MAX_PASSES];
    size_t pass_count;
    bool cut; /* a limit left some device, state or pass out */
};

/* Lists the passes of all the runs. False when out of memory. The rest needs this first. */
bool survey_match(struct survey *survey);
void survey_free(struct survey *survey);

/* All NAN if the run lacks the pass. */
struct pass_figures survey_of_run(const struct surveyed_run *run, size_t pass);
struct pass_figures survey_of_state(const struct survey_state *state, size_t pass); /* medians */

/* The run's costliest pass: among GPU work if it has any, or only among those with unaccounted
 * time. SURVEY_NO_PASS if there is none. */
size_t survey_costliest(const struct surveyed_run *run, bool with_unaccounted);

/* The standard deviation of a pass between the state's runs, as a share of its mean. NAN for fewer
 * than three. */
double survey_noise(const struct survey_state *state, size_t pass);

/* The pass's unaccounted share in each device's newest run. It is NAN where that run names no
 * device, or was not timed as the first device's was. */
void survey_shares(const struct survey *survey, size_t pass, double out[SURVEY_MAX_DEVICES]);

#endif
