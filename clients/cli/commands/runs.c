#include "clients/cli/api.h"
#include "clients/cli/reply.h"
#include "clients/cli/run_settings.h"
#include "clients/cli/views/list_views.h"

enum {
    DEFAULT_RUNS = 20,
    MOST_RUNS_ON_A_PAGE = 1000,
};

static const struct flag FLAGS[] = {
    {"limit", "N", "list at most N runs (20)", 'n'},
    {"all", NULL, "list them all", 0},
    {"cursor", "CURSOR", "go on from where an earlier list ended", 0},
    {"search", "TEXT", "only runs with this text in their id, fields or tags", 0},
    {"device", "ID", "only this device, as `samegear devices` lists it", 0},
    {"state", "LABEL", "only runs that were in this state, such as \"medium, locked\"", 0},
    {"status", "STATUS", "only runs that are recording, complete or interrupted", 0},
    {"pinned", NULL, "only pinned runs", 0},
    {0},
};

/* The environment describes new runs. As a filter it would hide runs for no visible reason. */
static bool gather_filters(const struct arguments *arguments, struct run_settings *filters,
                           struct error *err)
{
    static const char *const FLAG_AND_PARAMETER[][2] = {
        {"search", "q"},      {"device", "device"}, {"state", "state"},
        {"status", "status"}, {"pinned", "pinned"},
    };
    for (size_t i = 0; i < COUNT_OF(FLAG_AND_PARAMETER); i++) {
        const char *value = arguments_value(arguments, FLAG_AND_PARAMETER[i][0]);
        if (value && !run_settings_add(filters, FLAG_AND_PARAMETER[i][1], value, err))
            return false;
    }
    return run_settings_add_flags(filters, arguments, FLAGS_FIELDS, err);
}

/* Adds up to `wanted` runs to the list, and moves its `next` on. */
static bool fetch_page(struct api *api, const struct run_settings *filters, size_t wanted,
                       json_t *list, struct error *err)
{
    struct buffer path = {0};
    buffer_print(&path, "/runs?limit=%zu",
                 wanted < MOST_RUNS_ON_A_PAGE ? wanted : MOST_RUNS_ON_A_PAGE);
    if (*reply_text(list, "next"))
        api_path_parameter(&path, "cursor", reply_text(list, "next"));
    for (size_t i = 0; i < filters->count; i++)
        api_path_parameter(&path, filters->items[i].key, filters->items[i].value);

    json_t *page = NULL;
    bool ok =
        api_call(api, "GET", &path, &page, err) &&
        ((json_array_extend(json_object_get(list, "runs"), json_object_get(page, "runs")) == 0 &&
          json_object_set(list, "next", json_object_get(page, "next")) == 0) ||
         error_memory(err));
    json_decref(page);
    buffer_free(&path);
    return ok;
}

static bool fetch_list(struct api *api, const struct run_settings *filters, size_t limit,
                       json_t *list, struct error *err)
{
    const json_t *runs = json_object_get(list, "runs");
    do {
        if (!fetch_page(api, filters, limit - json_array_size(runs), list, err))
            return false;
    } while (*reply_text(list, "next") && json_array_size(runs) < limit);
    return true;
}

static void print_list(struct invocation *call, const json_t *list, bool filtered)
{
    const json_t *runs = json_object_get(list, "runs");
    list_view_runs(call->out, runs);
    printer_show(call->out);
    if (json_array_size(runs) == 0)
        print_paragraph(call->notes, STYLE_PLAIN, "", "%s",
                        filtered ? "No run matches." : LIST_VIEW_EMPTY);
    if (*reply_text(list, "next"))
        print_paragraph(call->notes, STYLE_DIM, "", "There are more: add --all, or --cursor %s",
                        reply_text(list, "next"));
}

static bool run_runs(struct invocation *call, struct error *err)
{
    size_t limit = DEFAULT_RUNS;
    struct run_settings filters = {0};
    const char *cursor = arguments_value(call->arguments, "cursor");
    json_t *list = json_pack("{s:[], s:s?}", "runs", "next", cursor);
    bool ok = (list || error_input(err, "--cursor is not one that an earlier list gave")) &&
              arguments_limit(call->arguments, "all", &limit, err) &&
              gather_filters(call->arguments, &filters, err) && invocation_connect(call, err) &&
              fetch_list(call->api, &filters, limit, list, err);
    if (ok && call->json)
        print_json(call->out, list);
    else if (ok)
        print_list(call, list, filters.count > 0 || cursor);
    json_decref(list);
    run_settings_free(&filters);
    return ok;
}

const struct command COMMAND_RUNS = {
    .name = "runs",
    .operands = "",
    .summary = "list stored runs",
    .about = "Lists runs, the newest first. A run must match every filter.",
    .examples = "samegear runs --benchmark sponza --gpu \"M3 Max\" --limit 5",
    .flags = FLAGS,
    .groups = FLAGS_FIELDS,
    .fields_heading = "Only runs with this field (the start of a commit will do)",
    .without_field = "config",
    .run = run_runs,
};
