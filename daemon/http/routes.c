#include "daemon/http/routes.h"

#include <string.h>

#include "common/version.h"
#include "daemon/http/checking.h"
#include "daemon/http/sides.h"

#define API "/api/v1"

static bool api_health(const struct request *request, struct reply *reply, struct error *err)
{
    struct buffer zmq = {0};
    ingest_endpoint(request->ingest, request->host, &zmq);
    reply->json =
        json_pack("{s:s, s:s, s:s*, s:i}", "version", SAMEGEAR_VERSION, "zmq", zmq.bytes, "zmq_key",
                  ingest_public_key(request->ingest), "http_port", (int)request->port);
    buffer_free(&zmq);
    return reply->json || error_memory(err);
}

static const struct route ROUTES[] = {
    {"GET", API "/health", api_health, "", BODY_NONE, RIGHT_READ},
    {"GET", "/metrics", api_metrics, "project, branch", BODY_NONE, RIGHT_READ},
    {"GET", API "/session", api_show_session, "", BODY_NONE, RIGHT_READ},
    {"POST", API "/session", api_log_in, "", BODY_NONE, RIGHT_READ},
    {"DELETE", API "/session", api_log_out, "", BODY_NONE, RIGHT_READ},
    {"POST", API "/batches", api_post_batches, "", BODY_BATCHES, RIGHT_WRITE},
    {"GET", API "/runs", api_list_runs, NULL, BODY_NONE, RIGHT_READ},
    {"POST", API "/runs", api_post_run, NULL, BODY_FILE, RIGHT_WRITE},
    {"GET", API "/runs/*", api_show_run, "top, keep", BODY_NONE, RIGHT_READ},
    {"PATCH", API "/runs/*", api_edit_run, "", BODY_SMALL, RIGHT_WRITE},
    {"DELETE", API "/runs/*", api_delete_run, "", BODY_NONE, RIGHT_WRITE},
    {"GET", API "/runs/*/head", api_run_head, "", BODY_NONE, RIGHT_READ},
    {"GET", API "/runs/*/export", api_export_run, "format, header", BODY_NONE, RIGHT_READ},
    {"GET", API "/runs/*/shaders", api_run_shaders, "", BODY_NONE, RIGHT_READ},
    {"GET", API "/runs/*/chart", api_run_chart,
     "series, points, arm, from_ns, to_ns, from_frame, to_frame", BODY_NONE, RIGHT_READ},
    {"GET", API "/runs/*/distribution", api_run_distribution,
     "series, bins, arm, from_ns, to_ns, from_frame, to_frame", BODY_NONE, RIGHT_READ},
    {"GET", API "/runs/*/timeline", api_run_timeline, "frame, from_ns, to_ns, width", BODY_NONE,
     RIGHT_READ},
    {"GET", API "/runs/*/search", api_run_search, "q, from_ns, skip", BODY_NONE, RIGHT_READ},
    {"POST", API "/runs/*/states", api_post_states, NULL, BODY_FILE, RIGHT_WRITE},
    {"GET", API "/backup", api_backup, "", BODY_NONE, RIGHT_WRITE},
    {"GET", API "/devices", api_list_devices, "", BODY_NONE, RIGHT_READ},
    {"GET", API "/benchmark", api_benchmark, "project, benchmark, variant, branch, commit",
     BODY_NONE, RIGHT_READ},
    {"GET", API "/select", api_select, NULL, BODY_NONE, RIGHT_READ},
    {"POST", API "/check", api_check, CHECKING_PARAMETERS ", " REPORT_PARAMETERS, BODY_SMALL,
     RIGHT_READ},
    {"GET", API "/histories", api_list_histories, "", BODY_NONE, RIGHT_READ},
    {"GET", API "/history", api_history, HISTORY_PARAMETERS, BODY_NONE, RIGHT_READ},
    {"POST", API "/history/accepted", api_accept_step, "commit, note, " HISTORY_PARAMETERS,
     BODY_NONE, RIGHT_WRITE},
    {"DELETE", API "/history/accepted", api_reopen_step, "commit, " HISTORY_PARAMETERS, BODY_NONE,
     RIGHT_WRITE},
    {"GET", API "/compare", api_compare,
     "baseline, candidate, run, threshold, force, sequential, from_ns, to_ns, top, "
     "keep, " SCOPE_PARAMETERS ", " REPORT_PARAMETERS,
     BODY_NONE, RIGHT_READ},
    {"GET", API "/compare/chart", api_compare_chart,
     "baseline, candidate, run, series, bins, from_ns, to_ns, " SCOPE_PARAMETERS, BODY_NONE,
     RIGHT_READ},
};

static const struct route PAGES = {"GET", "", pages_serve, NULL, BODY_NONE, RIGHT_NONE};

static bool matches(const char *pattern, struct request *request)
{
    const char *path = request->path;
    for (; *pattern; pattern++) {
        size_t size = *pattern == '*' ? strcspn(path, "/") : *pattern == *path;
        if (size == 0)
            return false;
        if (*pattern == '*')
            snprintf(request->id, sizeof request->id, "%.*s", (int)size, path);
        path += size;
    }
    return !*path || strcmp(path, "/") == 0;
}

bool routes_open_to_pages(const char *method, struct request *request)
{
    bool preflight = strcmp(method, "OPTIONS") == 0;
    return ((preflight || strcmp(method, "POST") == 0) && matches(API "/batches", request)) ||
           ((preflight || strcmp(method, "GET") == 0) && matches(API "/compare", request));
}

bool routes_lists(const char *names, const char *key)
{
    for (const char *at = names; *at; at += strspn(at, ", ")) {
        size_t size = strcspn(at, ",");
        if (size == strlen(key) && strncmp(at, key, size) == 0)
            return true;
        at += size;
    }
    return false;
}

static bool check_parameters(const struct route *route, const struct request *request,
                             struct error *err)
{
    for (size_t i = 0; route->parameters && i < request->parameter_count; i++) {
        const char *key = request->parameters[i].key;
        if (!routes_lists(route->parameters, key))
            return error_input(err, "\"%.80s\" is not a parameter here; this route takes %s", key,
                               *route->parameters ? route->parameters : "none");
    }
    return true;
}

static void refuse_path(const char *method, const char *path, const char *allowed,
                        struct reply *reply)
{
    struct error err;
    if (*allowed) {
        error_input(&err, "%.80s does not take %.20s; use %s", path, method, allowed);
        reply_error(reply, 405, "method_not_allowed", err.message);
        reply_header(reply, "Allow", "%s", allowed);
    } else {
        error_of(&err, ERROR_NOT_FOUND,
                 "there is no route %.20s %.80s; runs, for one, are at " API "/runs", method, path);
        reply_failure(reply, &err);
    }
}

const struct route *routes_find(const char *method, struct request *request, struct reply *reply)
{
    const char *wanted = strcmp(method, "HEAD") == 0 ? "GET" : method;
    bool is_api =
        strncmp(request->path, "/api/", strlen("/api/")) == 0 || matches("/metrics", request);
    if (!is_api && strcmp(wanted, "GET") == 0)
        return &PAGES;

    const struct route *found = NULL;
    struct buffer allowed = {0};
    for (const struct route *route = ROUTES; !found && route < ROUTES + COUNT_OF(ROUTES); route++) {
        if (!matches(route->pattern, request))
            continue;
        if (strcmp(route->method, wanted) == 0)
            found = route;
        buffer_print(&allowed, "%s%s", allowed.size ? ", " : "", route->method);
    }
    struct error err;
    if (!found) {
        refuse_path(method, request->path, buffer_text(&allowed), reply);
    } else if (!check_parameters(found, request, &err)) {
        reply_failure(reply, &err);
        found = NULL;
    }
    buffer_free(&allowed);
    return found;
}
