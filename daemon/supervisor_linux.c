/* The protocols are those of sd_listen_fds(3), sd_notify(3) and sd_watchdog_enabled(3). */
#include "daemon/supervisor.h"

#include <errno.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/buffer.h"
#include "common/units.h"
#include "daemon/listener.h"
#include "daemon/log.h"

enum {
    FIRST_PASSED_FD = 3,
    CHECKS_PER_PERIOD = 4,
    MISSES_TO_REPORT = 2, /* one may be only a long commit */
};

/* 0 unless the variable holds a positive number. */
static int64_t number_in(const char *variable)
{
    const char *text = getenv(variable);
    char *end;
    int64_t number = text ? strtoll(text, &end, 10) : 0;
    return number > 0 && !*end ? number : 0;
}

static bool is_named(int index, const char *name)
{
    const char *names = getenv("LISTEN_FDNAMES");
    for (int i = 0; names && i < index; i++)
        names = (names = strchr(names, ':')) ? names + 1 : NULL;
    return names && strcspn(names, ":") == strlen(name) && strncmp(names, name, strlen(name)) == 0;
}

/* Sockets from several units come in no fixed order, so their names count first. */
static bool is_swapped(int count)
{
    return is_named(0, "zmq") || (count == 2 && is_named(1, "http"));
}

static bool take_sockets(struct supervisor *supervisor, struct error *err)
{
    int *doors[] = {&supervisor->http_fd, &supervisor->zmq_fd};
    int64_t passed = number_in("LISTEN_PID") == getpid() ? number_in("LISTEN_FDS") : 0;
    if (passed > (int64_t)COUNT_OF(doors))
        return error_input(err, "more than two sockets were passed in; list one for HTTP and then "
                                "one for ZeroMQ, after an empty ListenStream= in a drop-in");
    for (int i = 0, count = (int)passed; i < count; i++) {
        if (!listener_adopt(FIRST_PASSED_FD + i, err))
            return error_at(err, "passed socket %d", i + 1);
        *doors[is_swapped(count) ? 1 - i : i] = FIRST_PASSED_FD + i;
    }
    return true;
}

static bool find_manager(struct supervisor *supervisor, struct error *err)
{
    const char *path = getenv("NOTIFY_SOCKET");
    if (!path || !*path)
        return true;
    size_t size = strlen(path);
    if (!strchr("/@", *path) || size >= sizeof supervisor->manager.sun_path)
        return error_input(err, "NOTIFY_SOCKET is \"%.200s\", not a Unix socket; unset it", path);
    supervisor->manager.sun_family = AF_UNIX;
    memcpy(supervisor->manager.sun_path, path, size);
    if (*path == '@')
        supervisor->manager.sun_path[0] = '\0';
    supervisor->manager_size = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + size);
    /* Made now, so that running out of descriptors later does not starve the watchdog. */
    supervisor->notify_fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    return supervisor->notify_fd >= 0 ||
           error_set(err, "cannot make a socket for NOTIFY_SOCKET: %s", strerror(errno));
}

static int64_t watchdog_period_ns(void)
{
    int64_t period_us = number_in("WATCHDOG_USEC");
    bool is_ours = !getenv("WATCHDOG_PID") || number_in("WATCHDOG_PID") == getpid();
    return is_ours && period_us < INT64_MAX / NS_PER_US ? period_us * NS_PER_US : 0;
}

bool supervisor_open(struct supervisor *out, struct error *err)
{
    static const char *const VARIABLES[] = {"LISTEN_PID",    "LISTEN_FDS",   "LISTEN_FDNAMES",
                                            "NOTIFY_SOCKET", "WATCHDOG_PID", "WATCHDOG_USEC"};
    *out = (struct supervisor){.http_fd = -1, .zmq_fd = -1, .notify_fd = -1};
    bool ok = take_sockets(out, err) && find_manager(out, err);
    out->watchdog_ns = out->manager_size > 0 ? watchdog_period_ns() : 0;
    for (size_t i = 0; i < COUNT_OF(VARIABLES); i++)
        unsetenv(VARIABLES[i]);
    return ok;
}

void supervisor_close(struct supervisor *supervisor)
{
    if (supervisor->notify_fd >= 0)
        close(supervisor->notify_fd);
    supervisor->notify_fd = -1;
}

static void tell(const struct supervisor *supervisor, const char *start, const char *rest)
{
    if (supervisor->manager_size == 0)
        return;
    struct buffer message = {0};
    struct error err;
    buffer_print(&message, "%s%s", start, rest);
    if (sendto(supervisor->notify_fd, buffer_text(&message), message.size, MSG_DONTWAIT,
               (const struct sockaddr *)&supervisor->manager, supervisor->manager_size) < 0) {
        error_set(&err, "%s", strerror(errno));
        log_error("notifying the service manager", &err);
    }
    buffer_free(&message);
}

/* With a period of 0, it waits for as long as it takes. */
static bool is_told_to_stop(const sigset_t *signals, int64_t period_ns)
{
    int64_t pause_ns = period_ns / CHECKS_PER_PERIOD;
    struct timespec pause = {.tv_sec = pause_ns / NS_PER_S, .tv_nsec = pause_ns % NS_PER_S};
    int received;
    do
        received = sigtimedwait(signals, NULL, period_ns > 0 ? &pause : NULL);
    while (received < 0 && errno == EINTR);
    return received > 0;
}

void supervisor_serve(const struct supervisor *supervisor, const char *url,
                      const sigset_t *stop_signals, struct vitals vitals)
{
    tell(supervisor, "READY=1\nSTATUS=Serving ", url);
    for (int misses = 0; !is_told_to_stop(stop_signals, supervisor->watchdog_ns);) {
        struct error err;
        if (vitals.check(vitals.context, &err)) {
            tell(supervisor, "WATCHDOG=1\nSTATUS=Serving ", url);
            misses = 0;
        } else if (++misses == MISSES_TO_REPORT) {
            log_error("the watchdog will restart the daemon if this lasts", &err);
            tell(supervisor, "STATUS=Stuck: ", err.message);
        }
    }
    tell(supervisor, "STOPPING=1\nSTATUS=Stopping", "");
}
