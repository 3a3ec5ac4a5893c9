#include "daemon/http/checking.h"

#include <string.h>

#include "daemon/http/routes.h"
#include "daemon/report/values.h"

enum {
    /* curl --fail fails on it, and curl --retry does not send the run again. */
    STATUS_GATE_SHUT = 422,
};

static bool read_fail_on(const struct request *request, enum fail_on *out, struct error *err)
{
    const char *text = request_parameter(request, "fail_on");
    if (!text)
        *out = FAIL_ON_NOTHING;
    else if (strcmp(text, "slower") == 0)
        *out = FAIL_ON_SLOWER;
    else if (strcmp(text, "inconclusive") == 0)
        *out = FAIL_ON_INCONCLUSIVE;
    else
        return error_input(err, "fail_on is \"%.80s\"; use slower or inconclusive", text);
    return true;
}

bool checking_read(const struct request *request, struct checking *out, struct error *err)
{
    return request_comparison(request, &out->query.comparison, err) &&
           read_fail_on(request, &out->fail_on, err) && reports_read(request, &out->order, err);
}

/* The error's code, or NULL if the request is to succeed. */
static const char *failure_code(const json_t *document, enum fail_on fail_on)
{
    const char *status =
        json_string_value(json_object_get(json_object_get(document, "gate"), "status"));
    if (fail_on == FAIL_ON_NOTHING || strcmp(status, "pass") == 0)
        return NULL;
    if (strcmp(status, "fail") == 0)
        return "regression";
    if (strcmp(status, "undecided") == 0)
        return fail_on == FAIL_ON_INCONCLUSIVE ? "undecided" : NULL;
    bool found = json_is_true(json_object_get(json_object_get(document, "against"), "found"));
    return found ? "incomparable" : "no_baseline";
}

static json_t *failure_value(const json_t *document, const char *code)
{
    const json_t *reasons = json_object_get(json_object_get(document, "gate"), "reasons");
    struct buffer text = {0};
    for (size_t i = 0; i < json_array_size(reasons); i++)
        buffer_print(&text, "%s%s", i > 0 ? " " : "",
                     json_string_value(json_array_get(reasons, i)));
    if (strcmp(code, "no_baseline") == 0)
        buffer_print(&text, " Post a run of the baseline first, or set allow_missing_baseline.");
    json_t *value =
        json_pack("{s:s, s:o}", "code", code, "message", value_text(buffer_text(&text)));
    buffer_free(&text);
    return value;
}

static json_t *url_of(const struct request *request, const struct comparison_query *query,
                      const json_t *document)
{
    if (query->baseline.count > 0)
        return comparison_url(request, query, document);
    return json_sprintf("%s/runs/%s", request->site, query->candidate.ids[0]);
}

bool checking_answer(const struct request *request, struct checking *checking, struct reply *reply,
                     struct error *err)
{
    json_t *document;
    if (!checks_make(request->service, &checking->query, &document, err))
        return false;
    value_set(&document, "url", url_of(request, &checking->query.comparison, document));
    if (reply->json)
        value_set(&reply->json, "comparison", document);
    else
        reply->json = document;

    const char *code = reply->json ? failure_code(document, checking->fail_on) : NULL;
    if (code) {
        reply->status = STATUS_GATE_SHUT;
        value_set(&reply->json, "error", failure_value(document, code));
    }
    return reply->json ? reports_answer(request, &checking->order, document, reply, err)
                       : error_memory(err);
}
