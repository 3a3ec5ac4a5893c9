#include "daemon/ingest/uploads.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/batch.h"
#include "common/child.h"
#include "common/system.h"
#include "common/units.h"
#include "daemon/service/receipts.h"
#include "daemon/service/runs.h"

enum {
    MAX_IMPORTERS = 4,
    TIME_LIMIT_MINUTES = 30,
    WAIT_STEP_MS = 100,
    /* The importer's exit statuses. */
    EXIT_BAD_INPUT = 2,
    EXIT_PAST_LIMIT = 3,
};

struct uploads {
    struct service *service;
    struct ingest *ingest;
    char program[PATH_MAX];
    struct turnstile importers;
    struct receipts receipts;
    atomic_bool cancelled;
};

struct job {
    struct uploads *uploads;
    const struct receipt *receipt; /* or NULL */
    struct child child;
    struct link *link;
    uint8_t *batch;
    uint64_t run;
    int64_t deadline_ns;
};

static bool may_go_on(const struct job *job, struct error *err)
{
    if (job->uploads->cancelled)
        return error_of(err, ERROR_BUSY, "the daemon is stopping; post the file again later");
    if (system_monotonic_ns() > job->deadline_ns)
        return error_limit(err, "the import took over %d minutes; post a shorter recording",
                           TIME_LIMIT_MINUTES);
    return true;
}

/* As system_read_all on one of the child's streams, but it gives up when the job must stop. */
static bool read_child(struct job *job, int stream, void *bytes, size_t size, size_t *got,
                       struct error *err)
{
    struct pollfd item = {.fd = job->child.pipes[stream], .events = POLLIN};
    for (*got = 0; *got < size;) {
        if (!may_go_on(job, err))
            return false;
        if (poll(&item, 1, WAIT_STEP_MS) <= 0) {
            if (!link_poll(job->link, 0, err))
                return false;
            continue;
        }
        ssize_t count = read(item.fd, (char *)bytes + *got, size - *got);
        if (count < 0)
            return error_set(err, "cannot read from the importer: %s", strerror(errno));
        if (count == 0)
            break;
        *got += (size_t)count;
    }
    return true;
}

static bool note_run(struct job *job, uint64_t run, struct error *err)
{
    if (job->run == 0 && job->receipt &&
        !receipt_write(job->uploads->service->store, job->receipt, run, err))
        return false;
    job->run = run;
    return true;
}

/* Output that stops in mid-batch is no fault here: the exit status says why it stopped. */
static bool forward_batches(struct job *job, struct error *err)
{
    for (;;) {
        struct wire_header header;
        size_t got;
        if (!read_child(job, STDOUT_FILENO, job->batch, WIRE_HEADER_BYTES, &got, err))
            return false;
        if (got < WIRE_HEADER_BYTES)
            return true;
        if (!batch_header(job->batch, got, &header, err))
            return error_at(err, "the importer's output");

        size_t rest = header.size - WIRE_HEADER_BYTES;
        if (!read_child(job, STDOUT_FILENO, job->batch + WIRE_HEADER_BYTES, rest, &got, err))
            return false;
        if (got < rest)
            return true;
        if (!note_run(job, header.run, err) || !link_push(job->link, job->batch, header.size, err))
            return false;
    }
}

static bool judge_exit(int status, char *message, size_t size, struct error *err)
{
    if (WIFSIGNALED(status))
        return error_set(err, "the importer was ended by signal %d; nothing was stored",
                         WTERMSIG(status));
    int code = WEXITSTATUS(status);
    while (size > 0 && message[size - 1] == '\n')
        size--;
    enum error_kind kind = code == EXIT_BAD_INPUT    ? ERROR_INPUT
                           : code == EXIT_PAST_LIMIT ? ERROR_LIMIT
                                                     : ERROR_SYSTEM;
    return code == 0 || error_of(err, kind, "%.*s", (int)size, message);
}

static bool run_child(struct job *job, const char *const *argv, int fd, struct error *err)
{
    struct child_options options = {.argv = argv, .streams = {fd, CHILD_PIPE, CHILD_PIPE}};
    if (lseek(fd, 0, SEEK_SET) != 0)
        return error_set(err, "cannot read the upload back: %s", strerror(errno));
    if (!may_go_on(job, err) || !child_start(&options, &job->child, err))
        return false;

    char message[sizeof err->message];
    size_t size = 0;
    bool ok = forward_batches(job, err) &&
              read_child(job, STDERR_FILENO, message, sizeof message, &size, err);
    int status = child_finish(&job->child, ok ? 0 : SIGKILL);
    return ok && judge_exit(status, message, size, err) && link_drain(job->link, err);
}

static bool run_job(struct job *job, const char *const *argv, int fd, struct error *err)
{
    job->deadline_ns = system_monotonic_ns() + NS_PER_S * 60 * TIME_LIMIT_MINUTES;
    job->batch = malloc(WIRE_MAX_MESSAGE_BYTES);
    bool ok = (job->batch || error_memory(err)) &&
              ingest_link(job->uploads->ingest, &job->link, err) && run_child(job, argv, fd, err);
    if (!ok && job->run != 0) {
        struct error ignored; /* batches still on their way would start the run again */
        link_drain(job->link, &ignored);
        runs_discard(job->uploads->service, job->run);
    }
    link_close(job->link);
    free(job->batch);
    return ok;
}

/* The program, then KEY=VALUE for each setting. The arguments point into `texts`. */
static const char **make_argv(const char *program, const struct setting *settings, size_t count,
                              struct buffer *texts)
{
    for (size_t i = 0; i < count; i++)
        buffer_print(texts, "%s=%s%c", settings[i].key, settings[i].value, '\0');
    const char **argv = texts->failed ? NULL : calloc(count + 2, sizeof *argv);
    if (!argv)
        return NULL;
    argv[0] = program;
    for (size_t i = 1; i <= count; i++)
        argv[i] = i == 1 ? texts->bytes : argv[i - 1] + strlen(argv[i - 1]) + 1;
    return argv;
}

static bool import(struct job job, int fd, const struct setting *settings, size_t count,
                   uint64_t *run, struct error *err)
{
    struct uploads *uploads = job.uploads;
    struct buffer texts = {0};
    const char **argv = make_argv(uploads->program, settings, count, &texts);
    turnstile_enter(&uploads->importers);
    bool ok = argv ? run_job(&job, argv, fd, err) : error_memory(err);
    turnstile_leave(&uploads->importers);
    free(argv);
    buffer_free(&texts);
    *run = job.run;
    return ok;
}

bool uploads_import(struct uploads *uploads, int fd, const struct setting *settings, size_t count,
                    uint64_t *run, struct error *err)
{
    return import((struct job){.uploads = uploads}, fd, settings, count, run, err);
}

bool uploads_import_once(struct uploads *uploads, const char *key, int fd,
                         const struct setting *settings, size_t count, uint64_t *run,
                         struct error *err)
{
    struct receipt receipt;
    if (!receipt_make(key, fd, settings, count, &receipt, err))
        return false;
    struct job job = {.uploads = uploads, .receipt = &receipt};
    receipts_hold(&uploads->receipts, &receipt);
    bool ok = receipt_find(uploads->service->store, &receipt, run, err) &&
              (*run != 0 || import(job, fd, settings, count, run, err));
    receipts_release(&uploads->receipts, &receipt);
    return ok;
}

bool uploads_open(struct service *service, struct ingest *ingest, struct uploads **out,
                  struct error *err)
{
    struct uploads *uploads = calloc(1, sizeof *uploads);
    if (!uploads)
        return error_memory(err);
    uploads->service = service;
    uploads->ingest = ingest;
    turnstile_init(&uploads->importers, MAX_IMPORTERS);
    receipts_init(&uploads->receipts);
    if (!child_find_sibling("samegear-importer", uploads->program, sizeof uploads->program, err)) {
        uploads_close(uploads);
        return false;
    }
    *out = uploads;
    return true;
}

int uploads_waiting(struct uploads *uploads)
{
    return turnstile_waiting(&uploads->importers);
}

void uploads_cancel(struct uploads *uploads)
{
    uploads->cancelled = true;
}

void uploads_close(struct uploads *uploads)
{
    if (!uploads)
        return;
    turnstile_destroy(&uploads->importers);
    receipts_destroy(&uploads->receipts);
    free(uploads);
}
