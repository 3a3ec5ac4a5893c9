#include <math.h>
#include <string.h>

#include "daemon/http/routes.h"
#include "daemon/service/histories.h"

static const char *given(const struct request *request, const char *key)
{
    const char *text = request_parameter(request, key);
    return text && *text ? text : NULL;
}

static bool read_query(const struct request *request, struct history_query *query,
                       struct error *err)
{
    *query = (struct history_query){
        .filter = {.project = given(request, "project"),
                   .benchmark = given(request, "benchmark"),
                   .branch = given(request, "branch"),
                   .variant = given(request, "variant"),
                   .device = given(request, "device")},
        .like = given(request, "like"),
        .state = given(request, "state"),
        .series = given(request, "series"),
        .threshold = NAN,
        .site = request->site,
    };
    return request_real(request, "threshold", 0, 0.99, &query->threshold, err) ||
           error_at(err, "the threshold is a fraction, such as 0.02 for 2%%");
}

bool api_list_histories(const struct request *request, struct reply *reply, struct error *err)
{
    return histories_index(request->service, &reply->json, err);
}

bool api_history(const struct request *request, struct reply *reply, struct error *err)
{
    struct history_query query;
    return read_query(request, &query, err) &&
           histories_show(request->service, &query, &reply->json, err);
}

static bool decide(const struct request *request, bool accept, struct reply *reply,
                   struct error *err)
{
    struct history_query query;
    struct step_decision decision = {given(request, "commit"), accept, given(request, "note")};
    if (!decision.commit)
        return error_input(err, "name the step by a commit in its range, as commit=SHA");
    if (decision.note && strlen(decision.note) > HISTORIES_MAX_NOTE_BYTES)
        return error_limit(err, "a note takes at most %d bytes; shorten it",
                           HISTORIES_MAX_NOTE_BYTES);
    return read_query(request, &query, err) &&
           histories_decide(request->service, &query, &decision, err) &&
           histories_show(request->service, &query, &reply->json, err);
}

bool api_accept_step(const struct request *request, struct reply *reply, struct error *err)
{
    return decide(request, true, reply, err);
}

bool api_reopen_step(const struct request *request, struct reply *reply, struct error *err)
{
    return decide(request, false, reply, err);
}
