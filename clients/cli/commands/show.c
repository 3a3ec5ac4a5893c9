#include "clients/cli/api.h"
#include "clients/cli/arguments.h"
#include "clients/cli/views/run_view.h"

enum {
    DEFAULT_ROWS = 30,
};

static bool run_show(struct invocation *call, struct error *err)
{
    size_t limit = DEFAULT_ROWS;
    json_t *run;
    if (!arguments_limit(call->arguments, "all", &limit, err) || !invocation_connect(call, err) ||
        !api_get_run(call->api, call->arguments->operands[0], &run, err))
        return false;
    if (call->json)
        print_json(call->out, run);
    else
        run_view_print(call->out, run, limit);
    json_decref(run);
    return true;
}

static const struct flag FLAGS[] = {
    {"limit", "N", "show the N heaviest series (30)", 0},
    {"all", NULL, "show every series and state", 0},
    {0},
};

const struct command COMMAND_SHOW = {
    .name = "show",
    .operands = "RUN",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "explain one run: its states, findings and series",
    .about = "Shows a run's fields, findings and performance states, and its series as a tree, the "
             "heaviest first. RUN is an id, or the start of one.",
    .examples = "samegear show 3fa85f64",
    .flags = FLAGS,
    .run = run_show,
};
