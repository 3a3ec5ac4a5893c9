#include "clients/cli/views/history_view.h"

#include "clients/cli/reply.h"
#include "clients/cli/terminal/grid.h"
#include "clients/cli/views/prose.h"
#include "common/commit.h"

static const struct grid_column STEP_COLUMNS[] = {
    {"commits", GRID_WORD, 0},  {"series", GRID_NAME, 0},  {"change", GRID_FIGURE, 0},
    {"before", GRID_FIGURE, 2}, {"after", GRID_FIGURE, 1}, {"status", GRID_WORD, 0},
    {"note", GRID_NAME, 3},
};

static const struct grid_column SERIES_COLUMNS[] = {
    {"series", GRID_NAME, 0},
    {"now", GRID_FIGURE, 0},
    {"since the first commit", GRID_FIGURE, 0},
};

static const struct grid_column COMMIT_COLUMNS[] = {
    {"commit", GRID_WORD, 0},   {"when", GRID_WORD, 2},  {"cost", GRID_FIGURE, 0},
    {"as run", GRID_FIGURE, 0}, {"state", GRID_NAME, 1}, {"note", GRID_WORD, 0},
};

static const struct grid_column HISTORY_COLUMNS[] = {
    {"project", GRID_NAME, 0}, {"benchmark", GRID_NAME, 0}, {"device", GRID_NAME, 0},
    {"branch", GRID_NAME, 0},  {"variant", GRID_NAME, 0},   {"commits", GRID_FIGURE, 0},
};

static void add_path(struct grid *grid, const json_t *series)
{
    const json_t *path = json_object_get(series, "path");
    struct buffer text = {0};
    for (size_t i = 0; i < json_array_size(path); i++)
        buffer_print(&text, "%s%s", i ? "/" : "", reply_string(json_array_get(path, i)));
    grid_text(grid, buffer_text(&text));
    buffer_free(&text);
}

/* Why nobody need look into the step, or NULL. */
static const char *excuse_of(const json_t *step)
{
    if (json_is_object(json_object_get(step, "accepted")))
        return "accepted";
    if (reply_is_true(step, "ignored"))
        return "ignored";
    if (reply_is_true(step, "excused"))
        return "excused";
    return *reply_text(step, "undone_at") ? "undone" : NULL;
}

static void add_note(struct grid *grid, const json_t *step)
{
    const json_t *fields = json_object_get(step, "also_changed");
    struct buffer text = {0};
    for (size_t i = 0; i < json_array_size(fields); i++)
        buffer_print(&text, "%snew %s", i ? ", " : "", reply_string(json_array_get(fields, i)));
    prose_join(&text, reply_text(json_object_get(step, "accepted"), "note"));
    grid_text(grid, buffer_text(&text));
    buffer_free(&text);
}

static void add_step(struct grid *grid, const json_t *step)
{
    const char *from = reply_text(step, "from"), *to = reply_text(step, "to");
    const char *excuse = excuse_of(step);
    enum style style = reply_says(step, "verdict", "slower") ? STYLE_BAD : STYLE_GOOD;
    if (reply_is_true(step, "exact"))
        grid_cell(grid, STYLE_PLAIN, "%.*s", commit_shown_size(to), to);
    else
        grid_cell(grid, STYLE_PLAIN, "%.*s..%.*s", commit_shown_size(from), from,
                  commit_shown_size(to), to);
    add_path(grid, step);
    grid_text(grid, prose_change(reply_number(step, "change")).text);
    grid_text(grid, prose_duration(reply_number(step, "before_ns")).text);
    grid_text(grid, prose_duration(reply_number(step, "after_ns")).text);
    grid_cell(grid, excuse ? STYLE_DIM : style, "%s",
              excuse ? excuse : reply_text(step, "verdict"));
    add_note(grid, step);
}

static void add_series(struct grid *grid, const json_t *series)
{
    add_path(grid, series);
    grid_text(grid, prose_duration(reply_number(series, "level_ns")).text);
    grid_text(grid, prose_change(reply_number(series, "change")).text);
}

static void add_history(struct grid *grid, const json_t *history)
{
    struct buffer device = {0};
    prose_device(json_object_get(history, "device"), &device);
    grid_text(grid, reply_text(history, "project"));
    grid_text(grid, reply_text(history, "benchmark"));
    grid_text(grid, buffer_text(&device));
    grid_text(grid, reply_text(history, "branch"));
    grid_text(grid, reply_text(history, "variant"));
    grid_text(grid, prose_count(reply_number(history, "commits")).text);
    buffer_free(&device);
}

static void print_table(struct printer *printer, struct grid grid, const json_t *rows,
                        void (*add)(struct grid *, const json_t *))
{
    for (size_t i = 0; i < json_array_size(rows); i++)
        add(&grid, json_array_get(rows, i));
    grid_finish(&grid, printer);
}

#define GRID_OF(list) ((struct grid){.columns = (list), .column_count = COUNT_OF(list)})

static struct short_text cost_at(const json_t *trend, const char *column, size_t index)
{
    const json_t *value = json_array_get(json_object_get(trend, column), index);
    return prose_duration(json_is_number(value) ? json_number_value(value) : NAN);
}

static void print_commits(struct printer *printer, const json_t *history)
{
    const json_t *commits = json_object_get(history, "commits"),
                 *trend = json_object_get(history, "trend");
    struct grid grid = GRID_OF(COMMIT_COLUMNS);
    for (size_t i = 0, spikes = 0; i < json_array_size(commits); i++) {
        const json_t *commit = json_array_get(commits, i),
                     *spike = json_array_get(json_object_get(trend, "spikes"), spikes);
        const char *id = reply_text(commit, "commit");
        bool is_spike = spike && json_integer_value(spike) == (json_int_t)i;
        spikes += is_spike;
        grid_cell(&grid, STYLE_PLAIN, "%.*s", commit_shown_size(id), id);
        grid_text(&grid, prose_time(reply_text(commit, "at")).text);
        grid_text(&grid, cost_at(trend, "cost_ns", i).text);
        grid_text(&grid, cost_at(trend, "raw_ns", i).text);
        grid_text(&grid, reply_text(commit, "state"));
        grid_text(&grid, is_spike ? "spike" : "");
    }
    grid_finish(&grid, printer);
}

static void print_title(struct printer *printer, const json_t *history)
{
    struct buffer device = {0}, about = {0};
    size_t count = json_array_size(json_object_get(history, "commits"));
    prose_device(json_object_get(history, "device"), &device);
    buffer_print(&about, "%s / %s", reply_text(history, "project"),
                 reply_text(history, "benchmark"));
    prose_join(&about, buffer_text(&device));
    prose_join(&about, reply_text(history, "branch"));
    prose_join(&about, reply_text(history, "variant"));
    print_paragraph(printer, STYLE_BOLD, "", "%s: %zu commit%s", buffer_text(&about), count,
                    count == 1 ? "" : "s");
    if (*reply_text(history, "reference_state"))
        print_paragraph(printer, STYLE_DIM, "", "Costs per frame, corrected to one state: %s",
                        reply_text(history, "reference_state"));
    buffer_free(&device);
    buffer_free(&about);
}

void history_view_print(struct printer *printer, const json_t *history, bool commits)
{
    const json_t *steps = json_object_get(history, "steps");
    print_title(printer, history);
    print_newline(printer);
    if (commits)
        print_commits(printer, history);
    else
        print_table(printer, GRID_OF(SERIES_COLUMNS), json_object_get(history, "series"),
                    add_series);
    print_heading(printer, json_array_size(steps) ? "Steps, newest first" : "No step was found.");
    print_table(printer, GRID_OF(STEP_COLUMNS), steps, add_step);
    prose_bullets(printer, "Warnings", json_object_get(history, "warnings"));
    print_newline(printer);
    print_paragraph(printer, STYLE_DIM, "", "%s", reply_text(history, "url"));
}

void history_view_list(struct printer *printer, const json_t *histories)
{
    print_table(printer, GRID_OF(HISTORY_COLUMNS), histories, add_history);
}
