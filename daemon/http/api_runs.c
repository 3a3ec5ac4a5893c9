#include <stdlib.h>
#include <string.h>

#include "daemon/http/changes.h"
#include "daemon/http/routes.h"
#include "daemon/report/document.h"
#include "daemon/report/values.h"
#include "daemon/service/runs.h"

enum {
    DEFAULT_PAGE_RUNS = 100,
    MAX_PAGE_RUNS = 1000,
};

static const char *id_of(const json_t *run)
{
    return json_string_value(json_object_get(run, "id"));
}

/* Adds the address of the run's page. */
static bool add_url(const struct request *request, json_t **run, struct error *err)
{
    value_set(run, "url", json_sprintf("%s/runs/%s", request->site, id_of(*run)));
    return *run || error_memory(err);
}

bool api_list_runs(const struct request *request, struct reply *reply, struct error *err)
{
    int64_t limit = DEFAULT_PAGE_RUNS;
    if (!request_integer(request, "limit", 1, MAX_PAGE_RUNS, &limit, err))
        return false;
    struct setting filters[LIST_MAX_FILTERS + 1];
    struct run_query query = {
        .filters = filters, .cursor = request_parameter(request, "cursor"), .limit = (size_t)limit};
    for (size_t i = 0; i < request->parameter_count && query.filter_count < COUNT_OF(filters);
         i++) {
        const char *key = request->parameters[i].key;
        if (strcmp(key, "limit") != 0 && strcmp(key, "cursor") != 0)
            filters[query.filter_count++] = request->parameters[i];
    }
    return runs_list(request->service, &query, &reply->json, err);
}

bool api_list_devices(const struct request *request, struct reply *reply, struct error *err)
{
    return runs_list_devices(request->service, &reply->json, err);
}

bool reply_stored(const struct request *request, const char *id, struct reply *reply,
                  struct error *err)
{
    json_t *run;
    if (!runs_describe(request->service, id, &run, err))
        return false;
    reply->json =
        json_pack("{s:s, s:O}", "id", id_of(run), "warnings", json_object_get(run, "warnings"));
    json_decref(run);
    return reply->json ? add_url(request, &reply->json, err) : error_memory(err);
}

static bool import_into(const struct request *request, const char *id, struct error *err)
{
    struct setting *settings = calloc(request->parameter_count + 1, sizeof *settings);
    if (!settings)
        return error_memory(err);
    size_t count = 0;
    for (; count < request->parameter_count; count++)
        settings[count] = request->parameters[count];
    settings[count++] = (struct setting){"into", id};
    uint64_t carrier;
    bool ok = uploads_import(request->uploads, request->upload_fd, settings, count, &carrier, err);
    free(settings);
    return ok;
}

bool api_post_states(const struct request *request, struct reply *reply, struct error *err)
{
    json_t *run = NULL;
    bool ok = runs_describe(request->service, request->id, &run, err) &&
              import_into(request, id_of(run), err) &&
              reply_stored(request, id_of(run), reply, err);
    json_decref(run);
    return ok;
}

bool api_show_run(const struct request *request, struct reply *reply, struct error *err)
{
    struct top top = {0};
    if (!request_top(request, &top, err) ||
        !runs_show(request->service, request->id, &reply->json, &reply->members, err))
        return false;
    if (top.count > 0)
        reply->json = value_merge(reply->json, document_top(&reply->members, &top));
    return reply->json ? add_url(request, &reply->json, err) : error_memory(err);
}

bool api_run_head(const struct request *request, struct reply *reply, struct error *err)
{
    return runs_describe(request->service, request->id, &reply->json, err) &&
           add_url(request, &reply->json, err);
}

bool api_run_shaders(const struct request *request, struct reply *reply, struct error *err)
{
    return runs_shaders(request->service, request->id, &reply->json, err);
}

bool api_edit_run(const struct request *request, struct reply *reply, struct error *err)
{
    struct parsed_changes parsed;
    bool ok = changes_parse(request, &parsed, err) &&
              runs_edit(request->service, request->id, &parsed.changes, err);
    changes_free(&parsed);
    return ok && api_run_head(request, reply, err);
}

bool api_delete_run(const struct request *request, struct reply *reply, struct error *err)
{
    reply->status = 204;
    return runs_delete(request->service, request->id, err);
}
