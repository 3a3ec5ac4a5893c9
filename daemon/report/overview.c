#include "daemon/report/overview.h"

#include "daemon/report/chart_json.h"
#include "daemon/report/finding.h"
#include "daemon/report/values.h"

static double interest(const struct run *run, const struct summary *summary, size_t series)
{
    const double frames_first = 1e6;
    enum kind kind = run->series[series].kind;
    if (kind == KIND_PROBE || summary->series[series].count == 0)
        return 0;
    return summary->series[series].total_ns * (kind == KIND_FRAME ? frames_first : 1);
}

bool overview_print(const struct run *run, const struct summary *summary, struct buffer *out)
{
    bool large = run->head.sample_count >= OVERVIEW_LEAST_SAMPLES ||
                 run->series_count >= OVERVIEW_LEAST_SERIES;
    if (run->head.status == RUN_RECORDING || !large)
        return true;
    struct lines_request request = {
        .series = {VIEW_TOTAL}, .part = VIEW_WHOLE_RUN, .points = OVERVIEW_POINTS};
    request.series_count =
        1 + finding_top(run, summary, interest, request.series + 1, LINES_MAX_SERIES - 1);

    struct view view;
    struct pool pool = {0};
    struct lines lines;
    json_t *chart = view_open(run, &view) && lines_make(&view, &request, &pool, &lines)
                        ? report_lines(run, &lines)
                        : NULL;
    value_print(chart, out);
    json_decref(chart);
    pool_free(&pool);
    view_close(&view);
    return !out->failed;
}

static json_t *find_line(const json_t *lines, int64_t series)
{
    json_t *id = series ? value_id(series) : json_string("total"), *line = NULL;
    for (size_t i = 0; !line && i < json_array_size(lines); i++) {
        if (json_equal(json_object_get(json_array_get(lines, i), "id"), id))
            line = json_incref(json_array_get(lines, i));
    }
    json_decref(id);
    return line;
}

json_t *overview_read(const struct buffer *text, const int64_t *series, size_t count)
{
    json_t *chart = json_loadb(text->bytes, text->size, 0, NULL), *lines = json_array();
    for (size_t i = 0; i < count; i++)
        value_append(&lines, find_line(json_object_get(chart, "series"), series[i]));
    value_set(&chart, "series", lines);
    return chart;
}
