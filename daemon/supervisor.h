/* supervisor: what a service manager gives the daemon, and is told by it. That is systemd's
 * protocol on Linux; launchd needs none. With no manager it only waits. Main thread only. */
#ifndef GEAR_SUPERVISOR_H
#define GEAR_SUPERVISOR_H
#include <signal.h>
#include <stdint.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "common/error.h"

struct supervisor {
    int http_fd, zmq_fd; /* listening sockets that were passed in, or -1 */

    struct sockaddr_un manager;
    socklen_t manager_size; /* 0 if nobody wants to be told */
    int notify_fd;
    int64_t watchdog_ns; /* 0 for no watchdog */
};

/* Call it before any thread starts: it removes the manager's variables from the environment, so
 * that no child takes them for its own. A passed socket is its user's to close. */
bool supervisor_open(struct supervisor *out, struct error *err);
void supervisor_close(struct supervisor *supervisor); /* also after a failed open */

struct vitals {
    bool (*check)(void *context, struct error *err); /* fails if the daemon is stuck */
    void *context;
};

/* Says that the daemon is ready, waits for one of these blocked signals, and says that it is
 * stopping. Meanwhile it feeds the manager's watchdog for as long as the check passes. */
void supervisor_serve(const struct supervisor *supervisor, const char *url,
                      const sigset_t *stop_signals, struct vitals vitals);

#endif
