#include "daemon/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    CALLER,
    THREAD
};

struct worker {
    void (*job)(void *context);
    void *context;
    int ends[2]; /* one byte goes there and back for each job, so no write can block */
    pthread_t thread;
    bool started;
};

static void ring(int fd)
{
    send(fd, "", 1, 0);
}

/* False once the other end has shut down. */
static bool await_ring(int fd)
{
    char byte;
    ssize_t size;
    while ((size = recv(fd, &byte, 1, 0)) < 0 && errno == EINTR)
        continue;
    return size == 1;
}

static void *work(void *context)
{
    const struct worker *worker = context;
    while (await_ring(worker->ends[THREAD])) {
        worker->job(worker->context);
        ring(worker->ends[THREAD]);
    }
    return NULL;
}

bool worker_open(void (*job)(void *context), void *context, struct worker **out, struct error *err)
{
    int ends[2];
    struct worker *worker = malloc(sizeof *worker);
    if (!worker || socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) {
        error_set(err, "cannot make a pair of sockets: %s", strerror(errno));
        free(worker);
        return false;
    }
    fcntl(ends[CALLER], F_SETFD, FD_CLOEXEC);
    fcntl(ends[THREAD], F_SETFD, FD_CLOEXEC);
    *worker = (struct worker){.job = job, .context = context, .ends = {ends[CALLER], ends[THREAD]}};
    worker->started = pthread_create(&worker->thread, NULL, work, worker) == 0;
    if (!worker->started) {
        worker_close(worker);
        return error_set(err, "cannot start a thread");
    }
    *out = worker;
    return true;
}

void worker_close(struct worker *worker)
{
    if (!worker)
        return;
    shutdown(worker->ends[CALLER], SHUT_WR);
    if (worker->started)
        pthread_join(worker->thread, NULL);
    close(worker->ends[CALLER]);
    close(worker->ends[THREAD]);
    free(worker);
}

void worker_start(struct worker *worker)
{
    ring(worker->ends[CALLER]);
}

int worker_fd(const struct worker *worker)
{
    return worker->ends[CALLER];
}

void worker_finish(struct worker *worker)
{
    await_ring(worker->ends[CALLER]);
}
