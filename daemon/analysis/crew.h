/* crew: shares independent jobs among the machine's cores. Any thread. */
#ifndef GEAR_CREW_H
#define GEAR_CREW_H
#include <stdbool.h>
#include <stddef.h>

enum {
    CREW_MAX_WORKERS = 4,
    CREW_LEAST_SAMPLES = 500000, /* on less than this, a thread costs more than it saves */
};

struct crew_work {
    /* `worker` is below CREW_MAX_WORKERS, and does one job at a time. Which worker gets which job
     * is chance, so no result may depend on it. */
    bool (*job)(void *context, size_t worker, size_t index);
    void *context;
    size_t job_count;
    size_t samples; /* about how many the jobs go through in all */
};

/* Does every job, with the caller as worker 0, and returns when all have ended. False if one
 * failed; the rest may then be left undone. */
bool crew_do(struct crew_work work);

#endif
