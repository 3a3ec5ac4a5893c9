#include "clients/hook/worker.h"

#include <pthread.h>
#include <stdlib.h>

#include "common/system.h"

struct worker {
    void (*step)(void *context);
    void *context;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool is_woken, is_stopped;
};

/* False once it must stop. */
static bool rest(struct worker *worker)
{
    int64_t until_ns = system_unix_ns() + WORKER_PERIOD_MS * INT64_C(1000000);
    struct timespec until = {until_ns / 1000000000, until_ns % 1000000000};
    pthread_mutex_lock(&worker->lock);
    while (!worker->is_woken && !worker->is_stopped &&
           pthread_cond_timedwait(&worker->changed, &worker->lock, &until) == 0)
        continue;
    worker->is_woken = false;
    bool goes_on = !worker->is_stopped;
    pthread_mutex_unlock(&worker->lock);
    return goes_on;
}

static void *work(void *argument)
{
    struct worker *worker = argument;
    do
        worker->step(worker->context);
    while (rest(worker));
    return NULL;
}

struct worker *worker_start(void (*step)(void *context), void *context)
{
    struct worker *worker = malloc(sizeof *worker);
    if (!worker)
        return NULL;
    *worker = (struct worker){.step = step, .context = context};
    pthread_mutex_init(&worker->lock, NULL);
    pthread_cond_init(&worker->changed, NULL);

    if (system_start_thread(&worker->thread, work, worker) == 0)
        return worker;
    worker->is_stopped = true;
    worker_free(worker);
    return NULL;
}

/* Returns what the flag was. */
static bool raise_flag(struct worker *worker, bool *flag)
{
    pthread_mutex_lock(&worker->lock);
    bool was = *flag;
    *flag = true;
    pthread_cond_signal(&worker->changed);
    pthread_mutex_unlock(&worker->lock);
    return was;
}

void worker_wake(struct worker *worker)
{
    if (worker)
        raise_flag(worker, &worker->is_woken);
}

void worker_stop(struct worker *worker)
{
    if (worker && !raise_flag(worker, &worker->is_stopped))
        pthread_join(worker->thread, NULL);
}

void worker_free(struct worker *worker)
{
    if (!worker)
        return;
    worker_stop(worker);
    pthread_cond_destroy(&worker->changed);
    pthread_mutex_destroy(&worker->lock);
    free(worker);
}
