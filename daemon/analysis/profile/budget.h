/* budget: which frames took too long, and what each was waiting on. */
#ifndef GEAR_PROFILE_BUDGET_H
#define GEAR_PROFILE_BUDGET_H
#include "daemon/analysis/profile/pace.h"

enum {
    BUDGET_MAX_LISTED = 100,
    BUDGET_FRAMES_IN_FLIGHT = 3, /* how much later than its cause a long frame can come */
};

enum budget_source {
    BUDGET_NONE,
    BUDGET_GIVEN,
    BUDGET_DISPLAY,
    BUDGET_TYPICAL, /* twice the median frame, in a run that keeps to no display */
};

enum wait_cause {
    WAIT_UNKNOWN,
    WAIT_JAVASCRIPT,
    WAIT_CPU,
    WAIT_GPU_PROCESS,
    WAIT_COMPILE,
    WAIT_GPU,
};

struct miss {
    struct sample frame;
    size_t position; /* among the pace's frames */
    size_t lead_in;  /* how many of the frames in flight just before it were on time */

    enum wait_cause wait;
    double wait_ns;
    size_t culprit; /* the series with the most time of its own in the wait, or NO_SERIES */
    double culprit_ns;
    size_t during;        /* the user timing that it happened in, or NO_SERIES */
    size_t after_compile; /* the culprit of a frame just before that waited on one, or NO_SERIES */
};

struct budget {
    enum budget_source source;
    double budget_ns;
    double on_time_ns; /* the longest frame that does not miss, allowing for a display's jitter */
    size_t series;     /* as in struct pace */
    int64_t frames, missed;
    struct miss listed[BUDGET_MAX_LISTED]; /* the longest, in the order in which they came */
    size_t listed_count;
};

bool budget_check(const struct profile *profile, const struct pace *pace, struct budget *out,
                  struct error *err);

#endif
