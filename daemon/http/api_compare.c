#include <math.h>

#include "daemon/http/reports.h"
#include "daemon/http/routes.h"
#include "daemon/http/sides.h"
#include "daemon/report/values.h"
#include "daemon/service/comparisons.h"

static void print_ids(struct buffer *url, const char *key, const json_t *heads)
{
    for (size_t i = 0; i < json_array_size(heads); i++)
        buffer_print(url, "%s%s", i == 0 ? key : ",",
                     json_string_value(json_object_get(json_array_get(heads, i), "id")));
}

json_t *comparison_url(const struct request *request, const struct comparison_query *query,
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

bool request_comparison(const struct request *request, struct comparison_query *out,
                        struct error *err)
{
    *out = (struct comparison_query){.threshold = NAN, .page = request->page};
    if (!request_real(request, "threshold", 0, 0.99, &out->threshold, err))
        return error_at(err, "the threshold is a fraction, such as 0.02 for 2%%");
    return request_switch(request, "force", &out->force, err) &&
           request_switch(request, "sequential", &out->sequential, err) &&
           request_time_range(request, &out->from_ns, &out->to_ns, err) &&
           request_top(request, &out->top, err);
}

bool api_compare(const struct request *request, struct reply *reply, struct error *err)
{
    struct comparison_query query;
    struct report_order order;
    json_t *selected = NULL;
    bool ok = request_comparison(request, &query, err) && reports_read(request, &order, err) &&
              request_sides(request, &query.baseline, &query.candidate, &selected, err) &&
              comparisons_make(request->service, &query, &reply->json, err);
    if (ok && selected)
        value_set(&reply->json, "selected", json_incref(selected));
    json_decref(selected);
    if (!ok)
        return false;
    value_set(&reply->json, "url", comparison_url(request, &query, reply->json));
    return reply->json ? reports_answer(request, &order, reply->json, reply, err)
                       : error_memory(err);
}
