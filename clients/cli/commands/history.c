#include "clients/cli/api.h"
#include "clients/cli/arguments.h"
#include "clients/cli/outcome.h"
#include "clients/cli/views/history_view.h"

static const struct flag FLAGS[] = {
    {"project", "NAME", "the project", 0},
    {"device", "DEVICE", "the device: its id, or the name of its GPU or machine", 0},
    {"branch", "NAME", "the branch (main)", 0},
    {"variant", "NAME", "the variant (none)", 0},
    {"state", "LABEL", "only runs that were mostly in this state", 0},
    {"like", "RUN", "the history that this run is in", 0},
    {"series", "NAME", "list this series' cost at each commit; or accept only its step", 0},
    {"threshold", "SIZE", "the smallest step to report (2%, or that of samegear.json)", 0},
    {"accept", "COMMIT", "mark the steps at this commit as accepted", 0},
    {"note", "TEXT", "why they are accepted", 0},
    {"reopen", "COMMIT", "undo --accept", 0},
    {"list", NULL, "list the histories that there are", 0},
    {0},
};

static const char *const PARAMETERS[] = {"project", "device", "branch", "variant",
                                         "state",   "like",   "series", "note"};

static bool check_flags(const struct arguments *arguments, struct error *err)
{
    bool accept = arguments_value(arguments, "accept"), list = arguments_switch(arguments, "list");
    if (accept + list + (arguments_value(arguments, "reopen") != NULL) > 1)
        return error_input(err, "give only one of --accept, --reopen and --list");
    if (list && arguments->operand_count > 0)
        return error_input(err, "--list shows every benchmark; leave out the name");
    return accept || !arguments_value(arguments, "note") ||
           error_input(err, "--note says why a step is accepted; add --accept COMMIT");
}

static bool fetch_history(struct invocation *call, json_t **out, struct error *err)
{
    const struct arguments *arguments = call->arguments;
    const char *accept = arguments_value(arguments, "accept");
    const char *commit = accept ? accept : arguments_value(arguments, "reopen");
    struct buffer path = {0};
    buffer_print(&path, "%s", commit ? "/history/accepted" : "/history");
    if (commit)
        api_path_parameter(&path, "commit", commit);
    if (arguments->operand_count > 0)
        api_path_parameter(&path, "benchmark", arguments->operands[0]);
    for (size_t i = 0; i < COUNT_OF(PARAMETERS); i++) {
        if (arguments_value(arguments, PARAMETERS[i]))
            api_path_parameter(&path, PARAMETERS[i], arguments_value(arguments, PARAMETERS[i]));
    }
    bool ok = outcome_add_threshold(call, &path, err) && invocation_connect(call, err) &&
              api_call(call->api,
                       accept   ? "POST"
                       : commit ? "DELETE"
                                : "GET",
                       &path, out, err);
    buffer_free(&path);
    return ok;
}

static bool fetch_list(struct invocation *call, json_t **out, struct error *err)
{
    struct buffer path = {0};
    buffer_print(&path, "/histories");
    bool ok = invocation_connect(call, err) && api_call(call->api, "GET", &path, out, err);
    buffer_free(&path);
    return ok;
}

static void print_list(struct invocation *call, const json_t *histories)
{
    history_view_list(call->out, histories);
    if (json_array_size(histories) == 0)
        print_paragraph(call->notes, STYLE_PLAIN, "",
                        "No history yet. It takes runs that name a commit and are not dirty.");
}

static bool run_history(struct invocation *call, struct error *err)
{
    const struct arguments *arguments = call->arguments;
    bool list = arguments_switch(arguments, "list");
    bool decides = arguments_value(arguments, "accept") || arguments_value(arguments, "reopen");
    json_t *reply = NULL;
    if (!check_flags(arguments, err) || !(list ? fetch_list : fetch_history)(call, &reply, err))
        return false;
    if (call->json)
        print_json(call->out, reply);
    else if (list)
        print_list(call, json_object_get(reply, "histories"));
    else
        history_view_print(call->out, reply, arguments_value(arguments, "series") && !decides);
    json_decref(reply);
    return true;
}

const struct command COMMAND_HISTORY = {
    .name = "history",
    .operands = "[BENCHMARK]",
    .most_operands = 1,
    .summary = "show the commits at which a benchmark's cost stepped",
    .about = "Shows how each pass has fared over the commits of one branch on one device, "
             "corrected for the GPU's state, and names the commits at which it changed for good. "
             "A range is written as git takes it: the first commit is still at the old level.\n"
             "Where several histories match, it takes that of a main branch with the most commits.",
    .examples = "samegear history sponza --device \"RTX 4090\"\n"
                "samegear history sponza --series lighting\n"
                "samegear history sponza --accept 9fceb02 --note \"soft shadows\"",
    .flags = FLAGS,
    .run = run_history,
};
