/* samegeard: opens the store, then the two doors to it, and waits to be stopped. */
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "common/version.h"
#include "daemon/http/server.h"
#include "daemon/ingest/ingest.h"
#include "daemon/log.h"
#include "daemon/options.h"
#include "daemon/os.h"
#include "daemon/service/service.h"
#include "daemon/store/backup.h"
#include "daemon/supervisor.h"

enum {
    EXIT_ERROR = 2,
    WANTED_OPEN_FILES = 4096,
};

/* Threads inherit the mask, so only the wait in main ever sees these. */
static sigset_t block_stop_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGINT);
    struct sigaction hangup; /* a blocked signal reaches sigwait even if nohup has it ignored */
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
        sigaddset(&signals, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGCHLD, SIG_DFL); /* a parent that ignores it would hide the importers' statuses */
    return signals;
}

/* A request can hold five descriptors, and macOS starts a program with 256. */
static void allow_open_files(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= WANTED_OPEN_FILES)
        return;
    limit.rlim_cur = limit.rlim_max < WANTED_OPEN_FILES ? limit.rlim_max : WANTED_OPEN_FILES;
    setrlimit(RLIMIT_NOFILE, &limit);
}

static void *stop_at_end_of_input(void *unused)
{
    char bytes[256];
    for (ssize_t size; (size = read(STDIN_FILENO, bytes, sizeof bytes)) != 0;) {
        if (size < 0 && errno != EINTR)
            break;
    }
    kill(getpid(), SIGTERM);
    return unused;
}

static bool watch_input(struct error *err)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, stop_at_end_of_input, NULL) != 0)
        return error_set(err, "cannot start a thread");
    pthread_detach(thread);
    return true;
}

struct parts {
    struct supervisor supervisor;
    struct buffer db;
    struct service *service;
    struct ingest *ingest;
    struct server *server;
    struct housekeeper *keeper;
};

static bool open_doors(const struct options *options, struct parts *parts, struct error *err)
{
    if (options->names_http && parts->supervisor.http_fd >= 0)
        log_notice("--http is ignored, since a socket was passed in; edit samegear.socket instead");
    if (options->names_zmq && parts->supervisor.zmq_fd >= 0)
        log_notice("--zmq is ignored, since a socket was passed in; edit samegear.socket instead");
    return ingest_open(&(struct ingest_options){.service = parts->service,
                                                .endpoint = options->zmq,
                                                .passed_fd = parts->supervisor.zmq_fd,
                                                .access = options->access,
                                                .db = parts->db.bytes,
                                                .client_timeout_ns = options->client_timeout_ns},
                       &parts->ingest, err) &&
           server_open(&(struct server_options){.service = parts->service,
                                                .ingest = parts->ingest,
                                                .allowed = &options->allowed,
                                                .hosts = &options->hosts,
                                                .access = options->access,
                                                .address = options->http,
                                                .passed_fd = parts->supervisor.http_fd},
                       &parts->server, err);
}

static bool check_doors(void *context, struct error *err)
{
    const struct parts *parts = context;
    return ingest_is_alive(parts->ingest, err) && server_is_alive(parts->server, err);
}

static bool serve(const struct options *options, struct error *err)
{
    sigset_t stop_signals = block_stop_signals();
    struct parts parts = {0};
    bool ok =
        supervisor_open(&parts.supervisor, err) && options_prepare_db(options, &parts.db, err) &&
        service_open(parts.db.bytes, &parts.service, err) && open_doors(options, &parts, err) &&
        housekeeper_open(parts.service, options->housekeeping, &parts.keeper, err) &&
        (!options->until_stdin_closes || watch_input(err));
    if (ok) {
        printf("samegeard is ready at %s\n", server_url(parts.server));
        fflush(stdout);
        supervisor_serve(&parts.supervisor, server_url(parts.server), &stop_signals,
                         (struct vitals){check_doors, &parts});
    }
    housekeeper_close(parts.keeper);
    server_close(parts.server);
    ingest_close(parts.ingest);
    service_close(parts.service);
    buffer_free(&parts.db);
    supervisor_close(&parts.supervisor);
    return ok;
}

static bool stop_is_pending(void)
{
    sigset_t pending;
    return sigpending(&pending) == 0 &&
           (sigismember(&pending, SIGTERM) || sigismember(&pending, SIGINT) ||
            sigismember(&pending, SIGHUP));
}

static bool back_up(const struct options *options, struct error *err)
{
    block_stop_signals(); /* so that an interrupted copy is removed */
    struct buffer db = {0};
    bool ok = options_prepare_db(options, &db, err) &&
              backup_to_file(db.bytes, options->backup, stop_is_pending, err);
    buffer_free(&db);
    return ok;
}

int main(int argc, char **argv)
{
    struct options options;
    struct error err;
    os_tune_memory();
    allow_open_files();
    bool ok = options_parse(argc, argv, &options, &err);
    if (ok && options.help)
        fputs(OPTIONS_HELP, stdout);
    else if (ok && options.version)
        puts("samegeard " SAMEGEAR_VERSION);
    else if (ok)
        ok = options.backup ? back_up(&options, &err) : serve(&options, &err);
    if (!ok)
        log_error(options.backup ? "no backup was made" : "cannot start", &err);
    return ok ? 0 : EXIT_ERROR;
}
