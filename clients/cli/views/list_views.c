#include "clients/cli/views/list_views.h"

#include "clients/cli/reply.h"
#include "clients/cli/terminal/grid.h"
#include "clients/cli/views/prose.h"

static const struct grid_column RUN_COLUMNS[] = {
    {"id", GRID_WORD, 0},       {"when", GRID_WORD, 4},           {"title", GRID_NAME, 0},
    {"project", GRID_NAME, 9},  {"benchmark", GRID_NAME, 5},      {"variant", GRID_NAME, 3},
    {"commit", GRID_NAME, 6},   {"device", GRID_NAME, 2},         {"state", GRID_NAME, 1},
    {"frames", GRID_FIGURE, 8}, {"passes/frame", GRID_FIGURE, 0}, {"note", GRID_WORD, 7},
};

static const struct grid_column DEVICE_COLUMNS[] = {
    {"id", GRID_WORD, 0},     {"device", GRID_NAME, 0}, {"runs", GRID_FIGURE, 0},
    {"latest", GRID_WORD, 1}, {"state", GRID_NAME, 0},  {"runs in it", GRID_FIGURE, 0},
};

static void add_written(struct grid *grid, void (*write)(const json_t *, struct buffer *),
                        const json_t *value)
{
    struct buffer text = {0};
    write(value, &text);
    grid_text(grid, buffer_text(&text));
    buffer_free(&text);
}

static const char *unless(const json_t *run, const char *key, const char *usual)
{
    return reply_says(run, key, usual) ? "" : reply_text(run, key);
}

static void write_state(const json_t *run, struct buffer *out)
{
    size_t count = json_array_size(json_object_get(run, "states"));
    buffer_print(out, "%s", reply_text(run, "state"));
    if (count > 1)
        buffer_print(out, " +%zu", count - 1);
}

static void write_note(const json_t *run, struct buffer *out)
{
    prose_join(out, unless(run, "status", "complete"));
    prose_join(out, unless(run, "timing", "live"));
    prose_join(out, reply_is_true(run, "pinned") ? "pinned" : "");
    prose_join(out, *reply_text(run, "samples_dropped_at") ? "summary only" : "");
}

static void add_run(struct grid *grid, const json_t *run)
{
    const char *started_at = reply_text(run, "started_at");
    grid_text(grid, reply_text(run, "id"));
    grid_text(grid, prose_time(*started_at ? started_at : reply_text(run, "received_at")).text);
    grid_text(grid, reply_text(run, "title"));
    grid_text(grid, unless(run, "project", "default"));
    grid_text(grid, unless(run, "benchmark", "default"));
    grid_text(grid, reply_text(run, "variant"));
    add_written(grid, prose_revision, run);
    add_written(grid, prose_device, json_object_get(run, "device"));
    add_written(grid, write_state, run);
    grid_text(grid, prose_count(reply_number(run, "frames")).text);
    grid_text(grid, prose_duration(reply_number(run, "gpu_per_frame_ns")).text);
    add_written(grid, write_note, run);
}

void list_view_runs(struct printer *printer, const json_t *runs)
{
    struct grid grid = {.columns = RUN_COLUMNS, .column_count = COUNT_OF(RUN_COLUMNS)};
    for (size_t i = 0; i < json_array_size(runs); i++)
        add_run(&grid, json_array_get(runs, i));
    grid_finish(&grid, printer);
}

static void add_device(struct grid *grid, const json_t *device)
{
    grid_text(grid, reply_text(device, "id"));
    if (reply_says(device, "id", "none"))
        grid_cell(grid, STYLE_DIM, "not named");
    else
        add_written(grid, prose_device, device);
    grid_text(grid, prose_count(reply_number(device, "runs")).text);
    grid_text(grid, prose_time(reply_text(device, "latest_at")).text);

    const json_t *states = json_object_get(device, "states");
    for (size_t i = 0; i < json_array_size(states); i++) {
        grid_skip_to(grid, COUNT_OF(DEVICE_COLUMNS) - 2);
        grid_text(grid, reply_text(json_array_get(states, i), "label"));
        grid_text(grid, prose_count(reply_number(json_array_get(states, i), "runs")).text);
    }
    grid_skip_to(grid, 0);
}

void list_view_devices(struct printer *printer, const json_t *devices)
{
    struct grid grid = {.columns = DEVICE_COLUMNS, .column_count = COUNT_OF(DEVICE_COLUMNS)};
    for (size_t i = 0; i < json_array_size(devices); i++)
        add_device(&grid, json_array_get(devices, i));
    grid_finish(&grid, printer);
}
