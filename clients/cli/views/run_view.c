#include "clients/cli/views/run_view.h"

#include <errno.h>

#include "clients/cli/reply.h"
#include "clients/cli/views/outline.h"
#include "clients/cli/views/prose.h"
#include "common/fields.h"

enum {
    MOST_STRETCHES = 8,
};

static const struct grid_column STATE_COLUMNS[] = {
    {"state", GRID_NAME, 0},   {"from", GRID_FIGURE, 0}, {"to", GRID_FIGURE, 0},
    {"share", GRID_FIGURE, 0}, {"detail", GRID_WORD, 1},
};

static const struct grid_column SERIES_COLUMNS[] = {
    {"series", GRID_NAME, 0}, {"kind", GRID_WORD, 3},     {"count", GRID_FIGURE, 2},
    {"lost", GRID_FIGURE, 1}, {"total", GRID_FIGURE, 0},  {"per frame", GRID_FIGURE, 5},
    {"mean", GRID_FIGURE, 0}, {"median", GRID_FIGURE, 6}, {"p95", GRID_FIGURE, 7},
    {"p99", GRID_FIGURE, 4},  {"note", GRID_WORD, 1},
};

static void print_fact(struct printer *printer, const char *name, const char *text)
{
    char label[32];
    snprintf(label, sizeof label, "%-12s", name);
    if (*text)
        print_paragraph(printer, STYLE_DIM, label, "%s", text);
}

static void print_written(struct printer *printer, const char *name,
                          void (*write)(const json_t *, struct buffer *), const json_t *value)
{
    struct buffer text = {0};
    write(value, &text);
    print_fact(printer, name, buffer_text(&text));
    buffer_free(&text);
}

static void write_tags(const json_t *tags, struct buffer *out)
{
    for (size_t i = 0; i < json_array_size(tags); i++)
        prose_join(out, reply_string(json_array_get(tags, i)));
}

static void write_conditions(const json_t *conditions, struct buffer *out)
{
    json_t *object = (json_t *)conditions; /* jansson's iterator takes no const */
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        prose_join(out, json_object_iter_key(at));
        buffer_print(out, "=%s", reply_string(json_object_iter_value(at)));
    }
}

static void add_count(struct buffer *out, double count, const char *one, const char *several)
{
    if (!(count > 0))
        return;
    prose_join(out, prose_count(count).text);
    buffer_print(out, " %s", count == 1 ? one : several);
}

static void write_dropped(const json_t *run, struct buffer *out)
{
    const char *at = reply_text(run, "samples_dropped_at");
    if (*at)
        buffer_print(out, "dropped %s; only this summary is left", prose_time(at).text);
}

static void write_extent(const json_t *run, struct buffer *out)
{
    add_count(out, reply_number(run, "frames"), "frame", "frames");
    add_count(out, reply_number(run, "samples"), "sample", "samples");
    add_count(out, reply_number(run, "lost"), "lost", "lost");
    prose_join(out, prose_duration(reply_number(run, "duration_ns")).text);
    prose_join(out, reply_is_true(run, "interleaved") ? "two arms interleaved" : "");
}

static void write_gpu_time(const json_t *run, struct buffer *out)
{
    const json_t *gpu = json_object_get(run, "gpu");
    const struct {
        double ns;
        const char *words;
    } parts[] = {
        {reply_number(run, "gpu_per_frame_ns"), "a frame"},
        {reply_number(gpu, "sum_ns"), "in all"},
        {reply_number(gpu, "busy_ns"), "busy"},
        {reply_number(gpu, "span_ns"), "from first to last"},
    };
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (!(parts[i].ns > 0))
            continue;
        prose_join(out, prose_duration(parts[i].ns).text);
        buffer_print(out, " %s", parts[i].words);
    }
}

static void print_fields(struct printer *printer, const json_t *run)
{
    print_fact(printer, "run", reply_text(run, "id"));
    for (enum field field = 0; field < FIELD_COUNT; field++) {
        if (field != FIELD_CONFIG)
            print_fact(printer, field_name(field), reply_text(run, field_name(field)));
    }
    print_fact(printer, "dirty", reply_is_true(run, "dirty") ? "true" : "");
    print_written(printer, "device", prose_device, json_object_get(run, "device"));
    print_written(printer, "conditions", write_conditions, json_object_get(run, "conditions"));
    print_written(printer, "tags", write_tags, json_object_get(run, "tags"));
    print_fact(printer, "budget", prose_duration(reply_number(run, "budget_ns")).text);
    print_fact(printer, "started", prose_time(reply_text(run, "started_at")).text);
    print_fact(printer, "status", reply_text(run, "status"));
    print_fact(printer, "pinned", reply_is_true(run, "pinned") ? "true" : "");
    print_written(printer, "samples", write_dropped, run);
    print_written(printer, "recorded", write_extent, run);
    print_written(printer, "GPU time", write_gpu_time, run);
    print_fact(printer, "page", reply_text(run, "url"));
}

static void add_moment(struct grid *grid, double ns, double frame)
{
    if (isfinite(ns) || !isfinite(frame))
        grid_text(grid, prose_duration(ns).text);
    else
        grid_cell(grid, STYLE_PLAIN, "frame %.0f", frame);
}

static void print_states(struct printer *printer, const json_t *states, size_t limit)
{
    size_t count = json_array_size(states);
    struct grid grid = {.columns = STATE_COLUMNS, .column_count = COUNT_OF(STATE_COLUMNS)};
    for (size_t i = 0; i < count && i < limit; i++) {
        const json_t *state = json_array_get(states, i);
        grid_text(&grid, reply_text(state, "label"));
        add_moment(&grid, reply_number(state, "start_ns"), reply_number(state, "first_frame"));
        add_moment(&grid, reply_number(state, "end_ns"), reply_number(state, "end_frame"));
        grid_text(&grid, prose_share(reply_number(state, "share")).text);
        grid_text(&grid, reply_text(state, "detail"));
    }
    if (count > 0)
        print_newline(printer);
    grid_finish(&grid, printer);
    if (count > limit)
        print_paragraph(printer, STYLE_DIM, "", "and %zu more; --all shows them", count - limit);
}

static void add_figures(struct grid *grid, const json_t *series)
{
    static const char *const TIMES[] = {"total_ns",  "per_frame_ns", "mean_ns",
                                        "median_ns", "p95_ns",       "p99_ns"};
    double lost = reply_number(series, "lost");
    double share = reply_number(json_object_get(series, "breakdown"), "unaccounted_share");
    grid_text(grid, prose_count(reply_number(series, "count")).text);
    grid_text(grid, lost > 0 ? prose_count(lost).text : "");
    for (size_t i = 0; i < COUNT_OF(TIMES); i++)
        grid_text(grid, prose_duration(reply_number(series, TIMES[i])).text);
    if (share > 0)
        grid_cell(grid, STYLE_PLAIN, "%s unaccounted", prose_share(share).text);
    grid_skip_to(grid, 0);
}

static void add_series(struct grid *grid, const struct outline_line *line)
{
    const json_t *measurable = json_object_get(line->series, "measurable");
    outline_cell(line, grid);
    grid_text(grid, reply_text(line->series, "kind"));
    if (json_is_false(measurable)) {
        grid_skip_to(grid, COUNT_OF(SERIES_COLUMNS) - 1);
        grid_cell(grid, STYLE_DIM, "not measurable");
    } else {
        add_figures(grid, line->series);
    }
}

static double total_of(const json_t *series)
{
    return reply_number(series, "total_ns");
}

static void print_series(struct printer *printer, const json_t *list, size_t limit)
{
    struct outline outline;
    if (!outline_make(list, total_of, limit, &outline))
        printer->failure = ENOMEM;
    struct grid grid = {.columns = SERIES_COLUMNS, .column_count = COUNT_OF(SERIES_COLUMNS)};
    for (size_t i = 0; i < outline.shown; i++)
        add_series(&grid, &outline.lines[i]);
    if (outline.shown > 0)
        print_newline(printer);
    grid_finish(&grid, printer);
    if (outline.count > outline.shown)
        print_paragraph(printer, STYLE_DIM, "", "and %s lighter series; --all shows them",
                        prose_count((double)(outline.count - outline.shown)).text);
    outline_free(&outline);
}

void run_view_print(struct printer *printer, const json_t *run, size_t limit)
{
    print_fields(printer, run);
    prose_bullets(printer, "Findings", json_object_get(run, "findings"));
    prose_bullets(printer, "Warnings", json_object_get(run, "warnings"));
    print_states(printer, json_object_get(run, "states"),
                 limit == SIZE_MAX ? limit : MOST_STRETCHES);
    print_series(printer, json_object_get(run, "series"), limit);
}
