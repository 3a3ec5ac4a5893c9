#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/analysis/chart/flame.h"
#include "daemon/analysis/chart/histogram.h"
#include "daemon/http/routes.h"
#include "daemon/http/sides.h"
#include "daemon/report/overview.h"
#include "daemon/service/benchmarks.h"
#include "daemon/service/charts.h"

enum {
    DEFAULT_BINS = 60,
};

static bool read_count(const struct request *request, const char *key, int64_t most, size_t *count,
                       struct error *err)
{
    int64_t value = (int64_t)*count;
    bool ok = request_integer(request, key, 1, most, &value, err);
    *count = (size_t)value;
    return ok;
}

static bool read_part(const struct request *request, struct view_part *part, struct error *err)
{
    int64_t arm = ARM_BOTH;
    *part = VIEW_WHOLE_RUN;
    if (!request_time_range(request, &part->from_ns, &part->to_ns, err) ||
        !request_integer(request, "from_frame", 0, MODEL_MAX_VALUE, &part->from_frame, err) ||
        !request_integer(request, "to_frame", 1, MODEL_MAX_VALUE + 1, &part->to_frame, err) ||
        !request_integer(request, "arm", 0, 1, &arm, err))
        return false;
    part->arm = (int)arm;
    return part->to_frame == TIME_UNKNOWN || part->to_frame > part->from_frame ||
           error_input(err, "to_frame must be greater than from_frame");
}

static bool add_series(void *context, const char *text, struct error *err)
{
    struct lines_query *query = context;
    if (query->series_count == LINES_MAX_SERIES)
        return error_input(err, "a chart takes at most %d", LINES_MAX_SERIES);
    char *end;
    errno = 0;
    int64_t id = strtoll(text, &end, 10);
    bool total = strcmp(text, "total") == 0;
    if (!total && (*end || errno != 0 || id <= 0))
        return error_input(
            err, "\"%.80s\" is not an id; use one from GET /api/v1/runs/ID, or total", text);
    query->series[query->series_count++] = total ? CHARTS_TOTAL : id;
    return true;
}

static bool read_series(const struct request *request, struct lines_query *query, struct error *err)
{
    return request_each(request, "series", add_series, query, err) &&
           (query->series_count > 0 || add_series(query, "total", err));
}

bool api_run_chart(const struct request *request, struct reply *reply, struct error *err)
{
    struct lines_query query = {.points = OVERVIEW_POINTS};
    return read_series(request, &query, err) && read_part(request, &query.part, err) &&
           read_count(request, "points", LINES_MAX_POINTS, &query.points, err) &&
           charts_lines(request->service, request->id, &query, &reply->json, err);
}

static bool read_spread(const struct request *request, struct spread_query *query,
                        struct error *err)
{
    struct lines_query named = {0};
    if (!read_series(request, &named, err))
        return false;
    if (named.series_count > 1)
        return error_input(err, "series: this chart shows one at a time");
    *query = (struct spread_query){.series = named.series[0], .bins = DEFAULT_BINS};
    return read_part(request, &query->part, err) &&
           read_count(request, "bins", HISTOGRAM_MAX_BINS, &query->bins, err);
}

bool api_run_distribution(const struct request *request, struct reply *reply, struct error *err)
{
    struct spread_query query;
    return read_spread(request, &query, err) &&
           charts_spread(request->service, request->id, &query, &reply->json, err);
}

bool api_compare_chart(const struct request *request, struct reply *reply, struct error *err)
{
    struct id_list baseline = {0}, candidate = {0};
    struct spread_query query;
    return request_sides(request, &baseline, &candidate, NULL, err) &&
           read_spread(request, &query, err) &&
           charts_compare(request->service, &baseline, &candidate, &query, &reply->json, err);
}

bool api_run_timeline(const struct request *request, struct reply *reply, struct error *err)
{
    struct timeline_query query = TIMELINES_WHOLE_RUN;
    if (!request_integer(request, "frame", 0, MODEL_MAX_VALUE, &query.frame, err) ||
        !request_time_range(request, &query.from_ns, &query.to_ns, err) ||
        !read_count(request, "width", FLAME_MAX_WIDTH, &query.width, err))
        return false;
    if (query.frame != FRAME_NONE && (query.from_ns != TIME_UNKNOWN || query.to_ns != TIME_UNKNOWN))
        return error_input(err, "give a frame, or from_ns and to_ns, but not both");
    return charts_timeline(request->service, request->id, &query, &reply->json, err);
}

bool api_run_search(const struct request *request, struct reply *reply, struct error *err)
{
    int64_t from_ns, to_ns, skip = 0;
    const char *text = request_parameter(request, "q");
    if (!text || !*text)
        return error_input(err, "q is missing; give a part of the name to look for");
    return request_time_range(request, &from_ns, &to_ns, err) &&
           request_integer(request, "skip", 0, MODEL_MAX_SAMPLES, &skip, err) &&
           charts_search(request->service, request->id, text,
                         (struct search_place){from_ns, (size_t)skip}, &reply->json, err);
}

static bool read_field(const struct request *request, const char *key, const char **value,
                       struct error *err)
{
    const char *text = request_parameter(request, key);
    if (!text || !*text)
        return true;
    *value = text;
    return field_check(key, text, err);
}

bool api_benchmark(const struct request *request, struct reply *reply, struct error *err)
{
    struct survey_query query = {.project = "default", .benchmark = "default"};
    return read_field(request, "project", &query.project, err) &&
           read_field(request, "benchmark", &query.benchmark, err) &&
           read_field(request, "variant", &query.variant, err) &&
           read_field(request, "branch", &query.branch, err) &&
           read_field(request, "commit", &query.commit, err) &&
           benchmarks_survey(request->service, &query, &reply->json, err);
}
