#include "clients/lib/sender.h"

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "clients/lib/guard.h"
#include "common/system.h"
#include "common/units.h"

#define FILE_SCHEME "file:"

struct sender {
    struct transport transport;
    struct pump *pump;
    char *endpoint;
    int close_timeout_ms;
    pthread_t thread;
    bool has_thread;
    /* A pipe cuts the thread's rest short. A condition variable would time out by the wall clock
     * on macOS, and that can be set back. */
    int bell[2];

    struct guard lock; /* over the rest */
    struct pump_demand demand;
    struct sender_report report;
};

static void ring_bell(const struct sender *sender)
{
    if (write(sender->bell[1], "", 1) < 0)
        return; /* a full pipe is already ringing */
}

static void rest(const struct sender *sender, int timeout_ms)
{
    char rings[64];
    struct pollfd bell = {.fd = sender->bell[0], .events = POLLIN};
    if (poll(&bell, 1, timeout_ms) > 0 && read(bell.fd, rings, sizeof rings) <= 0)
        poll(NULL, 0, timeout_ms); /* the host closed our pipe, which must not make us spin */
}

/* Gives the thread's progress, and takes the host's demand. */
static struct pump_demand exchange(struct sender *sender, const struct pump_progress *progress)
{
    guard_lock(&sender->lock);
    sender->report.progress = *progress;
    struct pump_demand demand = sender->demand;
    guard_unlock(&sender->lock);
    return demand;
}

static bool send_until_closed(struct sender *sender, struct pump_progress *progress,
                              struct error *err)
{
    for (struct pump_demand demand; !(demand = exchange(sender, progress)).end;) {
        if (!pump_step(sender->pump, demand, progress, err))
            return false;
        exchange(sender, progress);
        rest(sender, progress->rest_ms);
    }
    return true;
}

static bool send_the_rest(struct sender *sender, struct pump_progress *progress, struct error *err)
{
    /* Only a daemon can be hurried or given up on. A file takes as long as it takes. */
    bool is_daemon = sender->transport.hurry != NULL;
    if (is_daemon)
        sender->transport.hurry(sender->transport.self);
    int64_t deadline_ns = system_monotonic_ns() + sender->close_timeout_ms * NS_PER_MS;
    while (pump_step(sender->pump, exchange(sender, progress), progress, err)) {
        if (progress->ended)
            return true;
        if (progress->absent)
            return error_set(err,
                             "no daemon is at %s; start samegeard, or record to a file with "
                             "SAMEGEAR_ENDPOINT=file:run.gear",
                             sender->endpoint);
        bool late = is_daemon && system_monotonic_ns() > deadline_ns;
        if (late && *progress->delay.text)
            return error_set(err, "the run was not stored: %s", progress->delay.text);
        if (late)
            return error_set(err,
                             "the daemon at %s did not store the run within %d ms; see its log, "
                             "or raise close_timeout_ms (SAMEGEAR_CLOSE_TIMEOUT_MS)",
                             sender->endpoint, sender->close_timeout_ms);
        rest(sender, progress->rest_ms);
    }
    return false;
}

static void *run_thread(void *context)
{
    struct sender *sender = context;
    struct sender_report last = {.stopped = true};
    if (send_until_closed(sender, &last.progress, &last.failure))
        send_the_rest(sender, &last.progress, &last.failure);
    sender->transport.close(sender->transport.self);
    guard_lock(&sender->lock);
    sender->report = last;
    guard_unlock(&sender->lock);
    return NULL;
}

static bool open_transport(const struct sender_options *options, struct transport *out,
                           struct error *err)
{
    if (strncmp(options->endpoint, FILE_SCHEME, strlen(FILE_SCHEME)) == 0)
        return transport_open_file(options->endpoint + strlen(FILE_SCHEME), out, err);
    return transport_open_zmq(options->endpoint, options->key, options->window_bytes, out, err);
}

static bool open_bell(int bell[2])
{
    if (pipe(bell) != 0)
        return false;
    for (int i = 0; i < 2; i++) {
        fcntl(bell[i], F_SETFD, FD_CLOEXEC);
        fcntl(bell[i], F_SETFL, O_NONBLOCK);
    }
    return true;
}

/* Threads inherit the mask, so the host's signals reach neither ours nor the transport's. */
static bool start_thread(struct sender *sender, const struct sender_options *options)
{
    sigset_t all, hosts;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &hosts);
    bool opened = open_transport(options, &sender->transport, &sender->report.failure);
    sender->report.stopped = !opened;
    sender->has_thread = opened && pthread_create(&sender->thread, NULL, run_thread, sender) == 0;
    pthread_sigmask(SIG_SETMASK, &hosts, NULL);
    if (opened && !sender->has_thread)
        sender->transport.close(sender->transport.self);
    return sender->has_thread || !opened;
}

static void free_sender(struct sender *sender)
{
    for (int i = 0; i < 2; i++) {
        if (sender->bell[i] >= 0)
            close(sender->bell[i]);
    }
    pump_free(sender->pump);
    free(sender->endpoint);
    guard_destroy(&sender->lock);
    free(sender);
}

struct sender *sender_start(const struct sender_options *options)
{
    struct sender *sender = calloc(1, sizeof *sender);
    if (!sender || !guard_init(&sender->lock)) {
        free(sender);
        return NULL;
    }
    struct pump_options pump = options->pump;
    pump.transport = &sender->transport;
    sender->pump = pump_new(&pump);
    sender->endpoint = strdup(options->endpoint);
    sender->close_timeout_ms = options->close_timeout_ms;
    sender->bell[0] = sender->bell[1] = -1;
    if (sender->pump && sender->endpoint && open_bell(sender->bell) &&
        start_thread(sender, options))
        return sender;
    free_sender(sender);
    return NULL;
}

void sender_finish(struct sender *sender, struct sender_report *out)
{
    guard_lock(&sender->lock);
    sender->demand.end = true;
    guard_unlock(&sender->lock);
    ring_bell(sender);
    if (sender->has_thread)
        pthread_join(sender->thread, NULL);
    *out = sender->report;
    free_sender(sender);
}

int sender_close_timeout_ms(const struct sender *sender)
{
    return sender->close_timeout_ms;
}

bool sender_flush(struct sender *sender, int timeout_ms)
{
    int64_t deadline_ns = system_monotonic_ns() + timeout_ms * NS_PER_MS;
    guard_lock(&sender->lock);
    uint64_t ticket = ++sender->demand.flushes;
    guard_unlock(&sender->lock);
    ring_bell(sender);
    for (struct sender_report report;; poll(NULL, 0, 1)) {
        sender_report(sender, &report);
        if (report.progress.flushes >= ticket)
            return true;
        if (report.stopped || system_monotonic_ns() >= deadline_ns)
            return false;
    }
}

void sender_report(struct sender *sender, struct sender_report *out)
{
    guard_lock(&sender->lock);
    *out = sender->report;
    guard_unlock(&sender->lock);
}
