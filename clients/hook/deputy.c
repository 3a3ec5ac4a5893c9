#include "clients/hook/deputy.h"

#include <poll.h>
#include <unistd.h>

#include "common/system.h"
#include "common/units.h"

/* A longer nap means that the whole process stood still, which is not the task's fault. */
#define MOST_NAP_NS (100 * NS_PER_MS)

static void *stand_by(void *argument)
{
    struct deputy *deputy = argument;
    pthread_mutex_lock(&deputy->lock);
    while (!deputy->is_called)
        pthread_cond_wait(&deputy->called, &deputy->lock);
    pthread_mutex_unlock(&deputy->lock);
    deputy->task();
    deputy->is_done = true;
    return NULL;
}

void deputy_start(struct deputy *deputy, void (*task)(void))
{
    *deputy = (struct deputy){.task = task, .process = getpid()};
    pthread_mutex_init(&deputy->lock, NULL);
    pthread_cond_init(&deputy->called, NULL);

    pthread_t thread;
    deputy->has_thread = system_start_thread(&thread, stand_by, deputy) == 0;
    if (deputy->has_thread)
        pthread_detach(thread);
}

static int64_t nap_ns(void)
{
    int64_t start_ns = system_monotonic_ns();
    poll(NULL, 0, 1);
    int64_t took_ns = system_monotonic_ns() - start_ns;
    return took_ns < MOST_NAP_NS ? took_ns : MOST_NAP_NS;
}

bool deputy_run(struct deputy *deputy, int64_t patience_ms)
{
    /* A forked child has none of the threads, and its copies of the locks may be held. */
    if (deputy->process != getpid())
        return false;
    pthread_mutex_lock(&deputy->lock);
    deputy->is_called = true;
    pthread_cond_signal(&deputy->called);
    pthread_mutex_unlock(&deputy->lock);
    if (!deputy->has_thread)
        stand_by(deputy);
    for (int64_t left_ns = patience_ms * NS_PER_MS; left_ns > 0 && !deputy->is_done;)
        left_ns -= nap_ns();
    return deputy->is_done;
}
