#include "clients/state/feed.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "clients/state/sieve.h"
#include "common/system.h"

struct feed {
    const struct sampler *sampler;
    struct gear_run *run;
    struct rivals *rivals;
    struct sieve sieve;
    int stop[2]; /* a pipe, as macOS has no timed wait on a steady clock for a condition */
    pthread_t thread;
};

static void take_reading(struct feed *feed)
{
    struct reading changes[SIEVE_MOST_CHANGES];
    struct sampler_reading reading = sampler_read(feed->sampler);
    size_t count = sieve_pass(&feed->sieve, &reading, gear_now(), changes);
    for (const struct reading *one = changes; one < changes + count; one++)
        gear_state(feed->run, (enum gear_state_field)one->field, one->start_ns, one->value);
}

static void watch_rivals(struct feed *feed, bool is_last_chance)
{
    int64_t now_ns = system_unix_ns();
    if (feed->rivals && (is_last_chance || rivals_are_due(feed->rivals, now_ns)))
        rivals_look(feed->rivals, feed->sampler, now_ns);
}

static void *run_feed(void *context)
{
    struct feed *feed = context;
    struct pollfd stop = {.fd = feed->stop[0], .events = POLLIN};
    do {
        take_reading(feed);
        watch_rivals(feed, false);
    } while (poll(&stop, 1, feed->sampler->period_ms) <= 0);
    take_reading(feed);
    watch_rivals(feed, true);
    return NULL;
}

/* Gives 0, or an error number. */
static int start_thread(struct feed *feed)
{
    if (pipe(feed->stop) != 0)
        return errno;
    fcntl(feed->stop[0], F_SETFD, FD_CLOEXEC);
    fcntl(feed->stop[1], F_SETFD, FD_CLOEXEC);
    return system_start_thread(&feed->thread, run_feed, feed);
}

static void free_feed(struct feed *feed)
{
    if (feed->stop[0] >= 0) {
        close(feed->stop[0]);
        close(feed->stop[1]);
    }
    free(feed);
}

bool feed_start(const struct sampler *sampler, struct gear_run *run, struct rivals *rivals,
                struct feed **out, struct error *err)
{
    struct feed *feed = malloc(sizeof *feed);
    if (!feed)
        return error_memory(err);
    *feed = (struct feed){.sampler = sampler,
                          .run = run,
                          .rivals = rivals,
                          .sieve = sieve_for(sampler),
                          .stop = {-1, -1}};
    int failure = start_thread(feed);
    if (failure) {
        free_feed(feed);
        return error_set(err, "cannot start the %s sampler: %s", sampler->name, strerror(failure));
    }
    *out = feed;
    return true;
}

void feed_stop(struct feed *feed)
{
    if (!feed)
        return;
    system_write_all(feed->stop[1], "", 1);
    pthread_join(feed->thread, NULL);
    free_feed(feed);
}
