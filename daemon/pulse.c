#include "daemon/pulse.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    PATIENCE_MS = 1000,
};

enum {
    WATCHER,
    WATCHED
};

struct pulse {
    int ends[2];
    bool is_asked; /* one byte is on its way there or back, so no write can block */
};

bool pulse_open(struct pulse **out, struct error *err)
{
    int ends[2];
    struct pulse *pulse = malloc(sizeof *pulse);
    if (!pulse || socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) {
        error_set(err, "cannot make a pair of sockets: %s", strerror(errno));
        free(pulse);
        return false;
    }
    fcntl(ends[WATCHER], F_SETFD, FD_CLOEXEC);
    fcntl(ends[WATCHED], F_SETFD, FD_CLOEXEC);
    *pulse = (struct pulse){.ends = {ends[WATCHER], ends[WATCHED]}};
    *out = pulse;
    return true;
}

void pulse_close(struct pulse *pulse)
{
    if (!pulse)
        return;
    close(pulse->ends[WATCHER]);
    close(pulse->ends[WATCHED]);
    free(pulse);
}

int pulse_fd(const struct pulse *pulse)
{
    return pulse->ends[WATCHED];
}

void pulse_answer(struct pulse *pulse)
{
    char beat;
    if (recv(pulse->ends[WATCHED], &beat, 1, MSG_DONTWAIT) == 1)
        send(pulse->ends[WATCHED], &beat, 1, 0);
}

bool pulse_is_felt(struct pulse *pulse)
{
    char beat = 0;
    struct pollfd end = {.fd = pulse->ends[WATCHER], .events = POLLIN};
    if (!pulse->is_asked)
        pulse->is_asked = send(end.fd, &beat, 1, 0) == 1;
    if (poll(&end, 1, PATIENCE_MS) != 1 || recv(end.fd, &beat, 1, 0) != 1)
        return false;
    pulse->is_asked = false;
    return true;
}
