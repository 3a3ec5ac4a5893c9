#include "daemon/supervisor.h"

bool supervisor_open(struct supervisor *out, struct error *err)
{
    (void)err;
    *out = (struct supervisor){.http_fd = -1, .zmq_fd = -1, .notify_fd = -1};
    return true;
}

void supervisor_close(struct supervisor *supervisor)
{
    (void)supervisor;
}

void supervisor_serve(const struct supervisor *supervisor, const char *url,
                      const sigset_t *stop_signals, struct vitals vitals)
{
    (void)supervisor, (void)url, (void)vitals;
    int received;
    sigwait(stop_signals, &received);
}
