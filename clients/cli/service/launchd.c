/* A LaunchAgent, run through launchctl. */
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "clients/cli/capture.h"
#include "clients/cli/interrupt.h"
#include "clients/cli/service/manager.h"
#include "clients/cli/service/templates.h"
#include "common/home.h"
#include "common/markup.h"

#define LABEL "local.samegear"

enum {
    LOOK_EVERY_MS = 50,
    PATIENCE_S = 70, /* past the agent's ExitTimeOut */
    LOOKS = PATIENCE_S * 1000 / LOOK_EVERY_MS,
};

static bool locate(struct service_files *out)
{
    out->count = 1;
    return home_folder(NULL, "Library/LaunchAgents/" LABEL ".plist", &out->paths[0]) &&
           home_folder(NULL, "Library/Logs/samegear.log", &out->log);
}

static void print_string(struct buffer *out, const char *indent, const char *scheme,
                         const char *text)
{
    buffer_print(out, "%s<string>%s", indent, scheme);
    markup_xml(out, text);
    buffer_print(out, "</string>\n");
}

static void print_address(struct buffer *out, const char *option, const char *scheme,
                          const struct buffer *place)
{
    if (place->size == 0)
        return;
    print_string(out, "    ", "", option);
    print_string(out, "    ", scheme, place->bytes);
}

static void print(const struct plan *plan, const struct service_files *files, struct buffer *texts)
{
    struct buffer words = {0}, log = {0};
    for (size_t i = 0; plan->words[i]; i++)
        print_string(&words, "    ", "", plan->words[i]);
    print_address(&words, "--http", "", &plan->http);
    print_address(&words, "--zmq", *buffer_text(&plan->zmq) == '/' ? "ipc://" : "tcp://",
                  &plan->zmq);
    print_string(&log, "  ", "", buffer_text(&files->log));
    templates_fill(TEMPLATE_PLIST, (struct blank[]){{"@BINDIR@", &words}, {"@LOG@", &log}, {0}},
                   &texts[0]);
    buffer_free(&words);
    buffer_free(&log);
}

/* With a `file` the verb applies to this user's login, and without one to the agent in it. `out`
 * may be NULL. */
static bool launchctl(const char *verb, const char *file, struct buffer *out, struct error *err)
{
    char target[64];
    snprintf(target, sizeof target, "gui/%u%s", (unsigned)getuid(), file ? "" : "/" LABEL);
    struct buffer unwanted = {0};
    bool ok = capture_run("launchctl", (const char *const[]){"launchctl", verb, target, file, NULL},
                          NULL, out ? out : &unwanted, err);
    buffer_free(&unwanted);
    return ok;
}

static bool is_loaded(struct buffer *description)
{
    struct error not_loaded;
    return launchctl("print", NULL, description, &not_loaded);
}

static bool pause_briefly(struct error *err)
{
    poll(NULL, 0, LOOK_EVERY_MS);
    return interrupt_check(err);
}

/* bootout can return while the daemon is still ending, and bootstrap fails until it has. */
static bool stop(struct error *err)
{
    if (is_loaded(NULL) && !launchctl("bootout", NULL, NULL, err) && is_loaded(NULL))
        return false;
    for (int look = 0; is_loaded(NULL); look++) {
        if (look == LOOKS)
            return error_set(err, "launchd has not stopped " LABEL " in %d s", PATIENCE_S);
        if (!pause_briefly(err))
            return false;
    }
    return interrupt_check(err);
}

static void read_from(const char *path, off_t start, char *text, size_t capacity)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t size = fd >= 0 ? pread(fd, text, capacity - 1, start) : 0;
    text[size > 0 ? size : 0] = '\0';
    if (fd >= 0)
        close(fd);
}

/* launchd has no word for readiness, so the daemon's own is read from its log. One that is still
 * silent at the end is migrating a large database, and is left to it. */
static bool await_ready(const char *log, off_t start, struct error *err)
{
    char news[8192], refusal[sizeof err->message];
    for (int look = 0; look < LOOKS; look++) {
        read_from(log, start, news, sizeof news);
        manager_read_line(news, "samegeard: cannot start: ", refusal, sizeof refusal);
        if (*refusal)
            return error_set(err, "the service did not start: %s", refusal);
        if (strstr(news, "samegeard is ready"))
            break;
        if (!pause_briefly(err))
            return false;
    }
    return true;
}

static bool start(const struct service_files *files, struct error *err)
{
    const char *log = buffer_text(&files->log);
    if (!stop(err) || !home_make_folders(log, err))
        return false;
    struct stat status;
    off_t logged = stat(log, &status) == 0 ? status.st_size : 0;
    if (launchctl("enable", NULL, NULL, err) &&
        launchctl("bootstrap", buffer_text(&files->paths[0]), NULL, err))
        return await_ready(log, logged, err);
    const struct error cause = *err;
    return error_set(err, "%s. Run this without sudo, as a user who is logged in at the screen",
                     cause.message);
}

/* What `launchctl print` gives is meant for people, so no line of it is required. */
static bool inspect(struct service_status *out, struct error *err)
{
    struct buffer description = {0};
    bool loaded = is_loaded(&description);
    char pid[16], code[64];
    manager_read_line(buffer_text(&description), "\tpid = ", pid, sizeof pid);
    manager_read_line(buffer_text(&description), "\tlast exit code = ", code, sizeof code);
    buffer_free(&description);
    *out = (struct service_status){.state = SERVICE_STOPPED, .pid = strtol(pid, NULL, 10)};
    if (out->pid > 0) {
        out->state = SERVICE_RUNNING;
    } else if (loaded && strtol(code, NULL, 10) != 0) {
        out->state = SERVICE_FAILED;
        snprintf(out->detail, sizeof out->detail, "Exit status %s", code);
    }
    return interrupt_check(err);
}

const struct manager MANAGER_LAUNCHD = {
    .name = "launchd",
    .program = "launchctl",
    .locate = locate,
    .print = print,
    .start = start,
    .stop = stop,
    .inspect = inspect,
};
