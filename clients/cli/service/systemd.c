/* A user unit and its socket, run through `systemctl --user`. */
#include <stdlib.h>
#include <string.h>

#include "clients/cli/capture.h"
#include "clients/cli/service/manager.h"
#include "clients/cli/service/templates.h"
#include "common/home.h"

#define SERVICE "samegear.service"
#define SOCKET "samegear.socket"

static bool locate(struct service_files *out)
{
    static const char *const UNITS[] = {SERVICE, SOCKET};
    for (; out->count < COUNT_OF(UNITS); out->count++) {
        if (!home_folder("XDG_CONFIG_HOME", ".config", &out->paths[out->count]))
            return false;
        buffer_print(&out->paths[out->count], "/systemd/user/%s", UNITS[out->count]);
    }
    buffer_print(&out->log, "journalctl --user -u 'samegear.*'");
    return true;
}

static void print_escaped(struct buffer *out, const char *text, const char *doubled,
                          const char *after_backslash)
{
    for (; *text; text++) {
        if (strchr(doubled, *text))
            buffer_append(out, text, 1);
        else if (strchr(after_backslash, *text))
            buffer_print(out, "\\");
        buffer_append(out, text, 1);
    }
}

/* systemd expands specifiers in every word, and variables in all but the program. */
static void print_command(const struct plan *plan, struct buffer *out)
{
    buffer_print(out, "ExecStart=");
    for (size_t i = 0; plan->words[i]; i++) {
        buffer_print(out, "\"");
        print_escaped(out, plan->words[i], i == 0 ? "%" : "%$", "\"\\");
        buffer_print(out, "\"%c", plan->words[i + 1] ? ' ' : '\n');
    }
}

static void print_listener(const struct buffer *place, const char *usual, struct buffer *out)
{
    buffer_print(out, "ListenStream=");
    print_escaped(out, place->size > 0 ? place->bytes : usual, "%", "");
    buffer_print(out, "\n%s", *buffer_text(place) == '/' ? "SocketMode=0600\n" : "");
}

static void print(const struct plan *plan, const struct service_files *files, struct buffer *texts)
{
    (void)files;
    static const char HTTP[] = "127.0.0.1:4327", ZMQ[] = "127.0.0.1:4328";
    struct buffer command = {0}, http = {0}, zmq = {0};
    print_command(plan, &command);
    print_listener(&plan->http, HTTP, &http);
    print_listener(&plan->zmq, ZMQ, &zmq);
    templates_fill(TEMPLATE_SERVICE, (struct blank[]){{"@BINDIR@", &command}, {0}}, &texts[0]);
    templates_fill(TEMPLATE_SOCKET, (struct blank[]){{HTTP, &http}, {ZMQ, &zmq}, {0}}, &texts[1]);
    buffer_free(&command);
    buffer_free(&http);
    buffer_free(&zmq);
}

/* `out` may be NULL. */
static bool run_systemctl(const char *const *argv, struct buffer *out, struct error *err)
{
    struct buffer unwanted = {0};
    bool ok = capture_run("systemctl", argv, NULL, out ? out : &unwanted, err);
    buffer_free(&unwanted);
    if (ok || !strstr(err->message, "connect to"))
        return ok;
    const struct error cause = *err;
    return error_set(err,
                     "%s. Run this in a login of your own, without sudo. For the whole machine's "
                     "service, use `sudo systemctl enable --now samegear`",
                     cause.message);
}

#define SYSTEMCTL(out, err, ...)                                                                   \
    run_systemctl((const char *const[]){"systemctl", "--user", __VA_ARGS__, NULL}, out, err)

static bool reload(struct error *err)
{
    return SYSTEMCTL(NULL, err, "daemon-reload");
}

/* A unit that failed too often refuses to start, and one that is gone would stay in the list. */
static void clear_failures(void)
{
    struct error none_failed;
    SYSTEMCTL(NULL, &none_failed, "reset-failed", SOCKET, SERVICE);
}

static bool start(const struct service_files *files, struct error *err)
{
    if (!reload(err) || !SYSTEMCTL(NULL, err, "stop", SOCKET, SERVICE))
        return false;
    clear_failures();
    if (SYSTEMCTL(NULL, err, "enable", "--quiet", SOCKET, SERVICE) &&
        SYSTEMCTL(NULL, err, "start", SOCKET, SERVICE))
        return true;
    const struct error cause = *err;
    return error_set(err,
                     "the service did not start (%s). If another samegeard has its ports or its "
                     "database, stop that one. The cause is in `%s`",
                     cause.message, buffer_text(&files->log));
}

static bool stop(struct error *err)
{
    bool ok = SYSTEMCTL(NULL, err, "disable", "--quiet", "--now", SOCKET, SERVICE);
    clear_failures();
    return ok;
}

static bool is_in_state(const struct buffer *shown, const char *state)
{
    char text[32];
    manager_read_line(buffer_text(shown), "ActiveState=", text, sizeof text);
    return strcmp(text, state) == 0;
}

static enum service_state read_state(const struct buffer *service, const struct buffer *socket)
{
    if (is_in_state(service, "active"))
        return SERVICE_RUNNING;
    if (is_in_state(service, "activating"))
        return SERVICE_STARTING;
    if (is_in_state(service, "failed") || is_in_state(socket, "failed"))
        return SERVICE_FAILED;
    return is_in_state(socket, "active") ? SERVICE_WAITING : SERVICE_STOPPED;
}

static bool inspect(struct service_status *out, struct error *err)
{
    struct buffer service = {0}, socket = {0};
    bool ok =
        SYSTEMCTL(&service, err, "show", "--property=ActiveState,MainPID,StatusText", SERVICE) &&
        SYSTEMCTL(&socket, err, "show", "--property=ActiveState", SOCKET);
    char pid[16];
    manager_read_line(buffer_text(&service), "MainPID=", pid, sizeof pid);
    *out = (struct service_status){read_state(&service, &socket), strtol(pid, NULL, 10), ""};
    if (out->state == SERVICE_RUNNING)
        manager_read_line(buffer_text(&service), "StatusText=", out->detail, sizeof out->detail);
    buffer_free(&service);
    buffer_free(&socket);
    return ok;
}

const struct manager MANAGER_SYSTEMD = {
    .name = "systemd",
    .program = "systemctl",
    .locate = locate,
    .print = print,
    .start = start,
    .stop = stop,
    .forget = reload,
    .inspect = inspect,
};
