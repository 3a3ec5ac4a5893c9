#include <string.h>

#include "clients/cli/arguments.h"
#include "clients/cli/service/setup.h"

static const struct flag FLAGS[] = {
    {"db", "FILE", "with install: the database, if not the one that samegeard opens by itself", 0},
    {"http", "HOST:PORT", "with install: where the dashboard and the API listen", 0},
    {"zmq", "ENDPOINT", "with install: where clients send", 0},
    {"access", "FILE", "with install: let in only the tokens and keys in this file", 0},
    {0},
};

static const struct {
    const char *name, *words;
    bool serves;
} STATES[] = {
    [SERVICE_STOPPED] = {"stopped", "is stopped. `samegear service install` starts it.", false},
    [SERVICE_WAITING] = {"waiting", "is waiting for its first client.", true},
    [SERVICE_STARTING] = {"starting", "is starting.", true},
    [SERVICE_RUNNING] = {"running", "is running.", true},
    [SERVICE_FAILED] = {"failed", "has failed. Its log says why.", false},
};

struct service {
    const struct manager *manager;
    struct service_files files;
    struct service_status status;
};

/* A package's own user unit can run with no file of ours. */
static bool is_absent(const struct service *service)
{
    return service->status.state == SERVICE_STOPPED && !setup_is_installed(&service->files);
}

static json_t *describe(const struct service *service)
{
    const struct service_status *status = &service->status;
    const char *file = setup_is_installed(&service->files) ? service->files.paths[0].bytes : NULL;
    return json_pack("{s:s, s:s, s:o?, s:s?, s:s?, s:s}", "manager", service->manager->name,
                     "state", is_absent(service) ? "not_installed" : STATES[status->state].name,
                     "pid", status->pid > 0 ? json_integer(status->pid) : NULL, "detail",
                     *status->detail ? status->detail : NULL, "file", file, "log",
                     buffer_text(&service->files.log));
}

static void print_status(struct printer *out, const struct service *service)
{
    const struct service_status *status = &service->status;
    print_paragraph(out, STATES[status->state].serves ? STYLE_GOOD : STYLE_BAD, "",
                    "The %s service %s", service->manager->name, STATES[status->state].words);
    if (*status->detail)
        print_paragraph(out, STYLE_DIM, "  status    ", "%s", status->detail);
    if (status->pid > 0)
        print_paragraph(out, STYLE_DIM, "  process   ", "%ld", status->pid);
    if (setup_is_installed(&service->files))
        print_paragraph(out, STYLE_DIM, "  file      ", "%s", service->files.paths[0].bytes);
    print_paragraph(out, STYLE_DIM, "  log       ", "%s", buffer_text(&service->files.log));
}

static bool report(struct invocation *call, struct service *service, const char *if_absent,
                   struct error *err)
{
    if (!service->manager->inspect(&service->status, err))
        return false;
    if (call->json) {
        json_t *description = describe(service);
        if (!description)
            return error_set(err, "the service's paths are not UTF-8; leave out --json");
        print_json(call->out, description);
        json_decref(description);
    } else if (is_absent(service)) {
        print_paragraph(call->out, STYLE_PLAIN, "", "%s", if_absent);
    } else {
        print_status(call->out, service);
    }
    return true;
}

static bool show_status(struct invocation *call, struct service *service, struct error *err)
{
    if (!report(call, service, "You have no service. `samegear service install` makes one.", err))
        return false;
    call->status = STATES[service->status.state].serves ? STATUS_FINE : STATUS_ERROR;
    return true;
}

static bool install(struct invocation *call, struct service *service, struct error *err)
{
    struct plan plan;
    bool ok = plan_make(call->arguments, &plan, err) &&
              setup_install(service->manager, &service->files, &plan, err) &&
              show_status(call, service, err);
    if (ok && !call->json)
        print_paragraph(call->out, STYLE_DIM, "  database  ", "%s", buffer_text(&plan.db));
    plan_free(&plan);
    return ok;
}

static bool uninstall(struct invocation *call, struct service *service, struct error *err)
{
    if (!service->manager->inspect(&service->status, err))
        return false;
    if (is_absent(service))
        return report(call, service, "You have no service, so nothing was removed.", err);
    return setup_uninstall(service->manager, &service->files, err) &&
           report(call, service, "Removed the service. Its database stays.", err);
}

static bool check_is_bare(const struct arguments *arguments, struct error *err)
{
    for (const struct flag *flag = FLAGS; flag->key; flag++) {
        if (arguments_value(arguments, flag->key))
            return error_input(err, "--%s goes with `samegear service install`", flag->key);
    }
    return arguments->operand_count == 1 ||
           error_input(err, "`samegear service %s` takes no more words", arguments->operands[0]);
}

static bool run_service(struct invocation *call, struct error *err)
{
    static const struct {
        const char *verb;
        bool (*run)(struct invocation *call, struct service *service, struct error *err);
    } ACTIONS[] = {{"install", install}, {"uninstall", uninstall}, {"status", show_status}};
    for (size_t i = 0; i < COUNT_OF(ACTIONS); i++) {
        if (strcmp(call->arguments->operands[0], ACTIONS[i].verb) != 0)
            continue;
        struct service service = {0};
        bool ok = (ACTIONS[i].run == install || check_is_bare(call->arguments, err)) &&
                  manager_find(&service.manager, &service.files, err) &&
                  ACTIONS[i].run(call, &service, err);
        manager_free_files(&service.files);
        return ok;
    }
    return error_input(err, "use `samegear service install`, `uninstall` or `status`");
}

const struct command COMMAND_SERVICE = {
    .name = "service",
    .operands = "install [-- OPTION...] | uninstall | status",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "keep your daemon running, with systemd or launchd",
    .about = "install starts the daemon now and at each login, on the database that samegeard "
             "opens when you start it by hand. Options after -- go to samegeard. Run it again to "
             "change them, or to restart the daemon after an upgrade.\n"
             "uninstall stops it, and leaves the database. status ends with 0 if the service is "
             "there for clients, and otherwise with 2.",
    .examples = "samegear service install\n"
                "samegear service install -- --allow-origin https://example.com\n"
                "samegear service status",
    .flags = FLAGS,
    .run = run_service,
};
