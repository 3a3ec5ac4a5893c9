/* samegeard: opens the store, then the two doors to it, and waits to be stopped. */
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "common/version.h"
#include "daemon/http/server.h"
#include "daemon/ingest/ingest.h"
#include "daemon/log.h"
#include "daemon/options.h"
#include "daemon/os.h"
#include "daemon/service/service.h"

enum {
    EXIT_ERROR = 2,
};

/* Threads inherit the mask, so only sigwait in main ever sees these. */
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

static bool serve(const struct options *options, struct error *err)
{
    sigset_t stop_signals = block_stop_signals();
    struct buffer db = {0};
    struct service *service = NULL;
    struct ingest *ingest = NULL;
    struct server *server = NULL;

    bool ok = options_prepare_db(options, &db, err) && service_open(db.bytes, &service, err) &&
              ingest_open(&(struct ingest_options){.service = service,
                                                   .endpoint = options->zmq,
                                                   .access = options->access,
                                                   .db = db.bytes,
                                                   .client_timeout_ns = options->client_timeout_ns},
                          &ingest, err) &&
              server_open(&(struct server_options){.service = service,
                                                   .ingest = ingest,
                                                   .allowed = &options->allowed,
                                                   .hosts = &options->hosts,
                                                   .access = options->access,
                                                   .address = options->http},
                          &server, err) &&
              (!options->until_stdin_closes || watch_input(err));
    if (ok) {
        printf("samegeard is ready at %s\n", server_url(server));
        fflush(stdout);
        int received;
        sigwait(&stop_signals, &received);
    }
    server_close(server);
    ingest_close(ingest);
    service_close(service);
    buffer_free(&db);
    return ok;
}

int main(int argc, char **argv)
{
    struct options options;
    struct error err;
    os_tune_memory();
    bool ok = options_parse(argc, argv, &options, &err);
    if (ok && options.help)
        fputs(OPTIONS_HELP, stdout);
    else if (ok && options.version)
        puts("samegeard " SAMEGEAR_VERSION);
    else if (ok)
        ok = serve(&options, &err);
    if (!ok)
        log_error("cannot start", &err);
    return ok ? 0 : EXIT_ERROR;
}
