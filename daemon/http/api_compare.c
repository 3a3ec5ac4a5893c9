#include <math.h>
#include <string.h>

#include "daemon/http/reports.h"
#include "daemon/http/routes.h"
#include "daemon/report/values.h"
#include "daemon/service/comparisons.h"

static bool add_id(void *context, const char *id, struct error *err)
{
    struct id_list *list = context;
    if (list->count == COMPARE_MAX_RUNS)
        return error_input(err, "a side takes at most %d runs", COMPARE_MAX_RUNS);
    if (strlen(id) >= sizeof list->ids[0])
        return error_of(err, ERROR_NOT_FOUND, "there is no run \"%s\"; ids have 16 digits", id);
    snprintf(list->ids[list->count++], sizeof list->ids[0], "%s", id);
    return true;
}

bool request_sides(const struct request *request, struct id_list *baseline,
                   struct id_list *candidate, struct error *err)
{
    if (!request_each(request, "baseline", add_id, baseline, err) ||
        !request_each(request, "candidate", add_id, candidate, err))
        return false;
    bool two_sides = baseline->count > 0 && candidate->count > 0;
    bool no_sides = baseline->count == 0 && candidate->count == 0;
    if (no_sides && !request_each(request, "run", add_id, baseline, err))
        return false;
    if (no_sides ? baseline->count == 1 : two_sides && !request_parameter(request, "run"))
        return true;
    return error_input(err, "name the runs as baseline=ID&candidate=ID, with commas between "
                            "repeats, or as run=ID for the two arms of one interleaved run");
}

static void print_ids(struct buffer *url, const char *key, const json_t *heads)
{
    for (size_t i = 0; i < json_array_size(heads); i++)
        buffer_print(url, "%s%s", i == 0 ? key : ",",
                     json_string_value(json_object_get(json_array_get(heads, i), "id")));
}

/* The dashboard's page for the same comparison. */
static json_t *page_url(const struct request *request, const struct comparison_query *query,
                        const json_t *comparison)
{
    struct buffer url = {0};
    buffer_print(&url, "%s/compare", request->site);
    print_ids(&url, query->candidate.count > 0 ? "?baseline=" : "?run=",
              json_object_get(comparison, "baseline"));
    print_ids(&url, "&candidate=", json_object_get(comparison, "candidate"));
    if (!isnan(query->threshold))
        buffer_print(&url, "&threshold=%.15g", query->threshold);
    if (query->force)
        buffer_print(&url, "&force=true");
    if (query->sequential)
        buffer_print(&url, "&sequential=true");
    if (query->from_ns != TIME_UNKNOWN)
        buffer_print(&url, "&from_ns=%lld", (long long)query->from_ns);
    if (query->to_ns != TIME_UNKNOWN)
        buffer_print(&url, "&to_ns=%lld", (long long)query->to_ns);
    json_t *value = url.failed ? NULL : value_text(url.bytes);
    buffer_free(&url);
    return value;
}

bool api_compare(const struct request *request, struct reply *reply, struct error *err)
{
    struct comparison_query query = {.threshold = NAN, .page = request->page};
    struct report_order order;
    if (!request_real(request, "threshold", 0, 0.99, &query.threshold, err))
        return error_at(err, "the threshold is a fraction, such as 0.02 for 2%%");
    if (!request_sides(request, &query.baseline, &query.candidate, err) ||
        !request_switch(request, "force", &query.force, err) ||
        !request_switch(request, "sequential", &query.sequential, err) ||
        !request_time_range(request, &query.from_ns, &query.to_ns, err) ||
        !request_top(request, &query.top, err) || !reports_read(request, &order, err) ||
        !comparisons_make(request->service, &query, &reply->json, err))
        return false;
    value_set(&reply->json, "url", page_url(request, &query, reply->json));
    return reply->json ? reports_answer(request, &order, reply->json, reply, err)
                       : error_memory(err);
}
