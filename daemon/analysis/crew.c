#include "daemon/analysis/crew.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#include "daemon/analysis/bulk.h"

enum {
    STACK_BYTES = 4 << 20, /* the default on macOS and musl is too small for an analysis */
};

struct shift {
    struct crew_work work;
    atomic_size_t next_worker, next_job;
    atomic_bool failed;
    bool frugal;
};

static void do_jobs(struct shift *shift, size_t worker)
{
    for (size_t i; !shift->failed && (i = shift->next_job++) < shift->work.job_count;) {
        if (!shift->work.job(shift->work.context, worker, i))
            shift->failed = true;
    }
}

static void *help(void *context)
{
    struct shift *shift = context;
    bulk_set_frugal(shift->frugal);
    do_jobs(shift, shift->next_worker++);
    return NULL;
}

/* A helper that cannot be started is done without. */
static size_t start_helpers(struct shift *shift, pthread_t *helpers)
{
    pthread_attr_t attributes;
    if (shift->work.samples < CREW_LEAST_SAMPLES || pthread_attr_init(&attributes) != 0)
        return 0;
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    size_t workers = 1;
    while (workers < CREW_MAX_WORKERS && (long)workers < cores && workers < shift->work.job_count &&
           pthread_create(&helpers[workers - 1], &attributes, help, shift) == 0)
        workers++;
    pthread_attr_destroy(&attributes);
    return workers - 1;
}

bool crew_do(struct crew_work work)
{
    struct shift shift = {.work = work, .next_worker = 1, .frugal = bulk_is_frugal()};
    pthread_t helpers[CREW_MAX_WORKERS - 1];
    size_t count = start_helpers(&shift, helpers);
    do_jobs(&shift, 0);
    while (count > 0)
        pthread_join(helpers[--count], NULL);
    return !shift.failed;
}
