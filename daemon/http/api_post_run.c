#include <stdlib.h>

#include "common/wire.h"
#include "daemon/http/checking.h"
#include "daemon/http/routes.h"
#include "daemon/http/sides.h"

static bool is_for_check(const char *key)
{
    return routes_lists("against, allow_missing_baseline, " CHECKING_PARAMETERS, key) ||
           reports_takes(key);
}

/* A fail_on that nobody heeds would be a gate that always passes. */
static bool refuse_check_parameters(const struct request *request, struct error *err)
{
    for (size_t i = 0; i < request->parameter_count; i++) {
        const char *key = request->parameters[i].key;
        if (is_for_check(key))
            return error_input(err, "%s needs a baseline; add against=BRANCH_OR_COMMIT", key);
    }
    return true;
}

static bool read_check(const struct request *request, struct checking *out, struct error *err)
{
    struct check_query *query = &out->query;
    if (!(query->baseline.against = request_parameter(request, "against")))
        return refuse_check_parameters(request, err);
    struct selector selector;
    return (selector_parse(query->baseline.against, &selector, err) || error_at(err, "against")) &&
           request_switch(request, "allow_missing_baseline", &query->allow_missing_baseline, err) &&
           checking_read(request, out, err);
}

static bool store_run(const struct request *request, uint64_t *run, struct error *err)
{
    struct setting *settings = calloc(request->parameter_count + 1, sizeof *settings);
    if (!settings)
        return error_memory(err);
    size_t count = 0;
    for (size_t i = 0; i < request->parameter_count; i++) {
        if (!is_for_check(request->parameters[i].key))
            settings[count++] = request->parameters[i];
    }
    const char *key = request->idempotency_key;
    int fd = request->upload_fd;
    bool ok = key ? uploads_import_once(request->uploads, key, fd, settings, count, run, err)
                  : uploads_import(request->uploads, fd, settings, count, run, err);
    free(settings);
    return ok;
}

/* The run stays, so the client must learn its id, or it would post it again. */
static void reply_unchecked(struct reply *reply, const char *id, struct error *err)
{
    json_t *stored = json_incref(reply->json);
    error_prepend(err, "run %s is stored, but was not checked", id);
    reply_failure(reply, err);
    if (stored)
        json_object_update_missing(reply->json, stored);
    json_decref(stored);
}

bool api_post_run(const struct request *request, struct reply *reply, struct error *err)
{
    if (request_parameter(request, "into"))
        return error_input(err, "to add readings to a run, post to /api/v1/runs/ID/states");
    struct checking checking = {0};
    uint64_t run;
    if (!read_check(request, &checking, err) || !store_run(request, &run, err))
        return false;
    struct run_id id = wire_id_text(run);
    if (!reply_stored(request, id.text, reply, err))
        return false;
    reply->status = 201;
    reply_header(reply, "Location", "/api/v1/runs/%s", id.text);
    if (checking.query.baseline.against &&
        !(sides_add_id(&checking.query.comparison.candidate, id.text, err) &&
          checking_answer(request, &checking, reply, err)))
        reply_unchecked(reply, id.text, err);
    return true;
}
