#include "daemon/lull.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#include "common/system.h"
#include "common/units.h"

struct lull {
    struct lull_options options;
    pthread_t thread;

    pthread_mutex_t mutex;
    pthread_cond_t woken;
    bool worked, asleep, stopping;
};

/* These two hold the mutex. */
static bool await_work(struct lull *lull)
{
    lull->asleep = true;
    while (!lull->worked && !lull->stopping)
        pthread_cond_wait(&lull->woken, &lull->mutex);
    lull->asleep = false;
    return !lull->stopping;
}

static bool stays_quiet(struct lull *lull)
{
    int64_t end_ns = system_unix_ns() + lull->options.quiet_ms * NS_PER_MS;
    struct timespec end = {.tv_sec = end_ns / NS_PER_S, .tv_nsec = end_ns % NS_PER_S};
    lull->worked = false;
    while (!lull->stopping && pthread_cond_timedwait(&lull->woken, &lull->mutex, &end) == 0)
        continue;
    return !lull->worked && !lull->stopping;
}

static void *watch(void *context)
{
    struct lull *lull = context;
    pthread_mutex_lock(&lull->mutex);
    while (await_work(lull)) {
        if (!stays_quiet(lull))
            continue;
        pthread_mutex_unlock(&lull->mutex);
        lull->options.call(lull->options.context);
        pthread_mutex_lock(&lull->mutex);
    }
    pthread_mutex_unlock(&lull->mutex);
    return NULL;
}

static void free_lull(struct lull *lull)
{
    pthread_cond_destroy(&lull->woken);
    pthread_mutex_destroy(&lull->mutex);
    free(lull);
}

bool lull_open(const struct lull_options *options, struct lull **out, struct error *err)
{
    struct lull *lull = calloc(1, sizeof *lull);
    if (!lull)
        return error_memory(err);
    lull->options = *options;
    pthread_mutex_init(&lull->mutex, NULL);
    pthread_cond_init(&lull->woken, NULL);
    if (pthread_create(&lull->thread, NULL, watch, lull) != 0) {
        free_lull(lull);
        return error_set(err, "cannot start a thread");
    }
    *out = lull;
    return true;
}

void lull_close(struct lull *lull)
{
    if (!lull)
        return;
    pthread_mutex_lock(&lull->mutex);
    lull->stopping = true;
    pthread_cond_signal(&lull->woken);
    pthread_mutex_unlock(&lull->mutex);
    pthread_join(lull->thread, NULL);
    free_lull(lull);
}

void lull_note_work(struct lull *lull)
{
    pthread_mutex_lock(&lull->mutex);
    lull->worked = true;
    if (lull->asleep)
        pthread_cond_signal(&lull->woken);
    pthread_mutex_unlock(&lull->mutex);
}
