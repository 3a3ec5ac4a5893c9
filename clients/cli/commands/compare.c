#include "clients/cli/arguments.h"
#include "clients/cli/outcome.h"
#include "clients/cli/reply.h"
#include "clients/cli/report_files.h"
#include "clients/cli/selection.h"
#include "clients/cli/sides.h"
#include "clients/cli/views/comparison_view.h"

enum {
    DEFAULT_ROWS = 40,
    LABELLED_FILES = 5, /* on each side; a report only counts the rest */
};

static bool add_sides(const struct arguments *arguments, struct sides *sides, struct error *err)
{
    for (size_t i = 0; i < arguments->operand_count; i++) {
        if (!sides_add(sides, arguments->operands[i], err))
            return false;
    }
    return sides->side_count == 2 || sides->member_count == 1 ||
           error_input(err, "put a space between the baseline and the candidate; commas join the "
                            "repeats of one side");
}

static bool ask(struct api *daemon, const struct sides *sides, struct buffer *path, json_t **out,
                struct error *err)
{
    sides_add_parameters(sides, path);
    if (!api_call(daemon, "GET", path, out, err)) {
        sides_reword(sides, err);
        return false;
    }
    if (sides->has_files) /* the page goes with the private daemon */
        json_object_del(*out, "url");
    sides_add_selected(sides, *out);
    return true;
}

static void add_reports(const struct report_files *reports, const struct sides *sides,
                        struct buffer *path)
{
    size_t counts[2] = {0};
    report_files_ask(reports, path, sides->has_files);
    for (size_t i = 0; i < sides->member_count; i++) {
        const struct member *member = &sides->members[i];
        if (counts[member->side > 0]++ < LABELLED_FILES && member->is_file)
            report_files_label(reports, path, member->id.text,
                               strcmp(member->name, "-") == 0 ? "stdin" : member->name);
    }
}

static bool fetch_comparison(struct invocation *call, const struct report_files *reports,
                             json_t **out, struct error *err)
{
    struct buffer path = {0};
    struct sides sides = {0};
    struct api *daemon;
    buffer_print(&path, "/compare");
    if (arguments_switch(call->arguments, "force"))
        api_path_parameter(&path, "force", "true");
    if (arguments_switch(call->arguments, "sequential"))
        api_path_parameter(&path, "sequential", "true");
    bool ok = outcome_add_threshold(call, &path, err) && add_sides(call->arguments, &sides, err) &&
              sides_load(&sides, call, &daemon, err);
    if (!sides.has_files)
        selection_add_scope(call->arguments, &path);
    if (ok)
        add_reports(reports, &sides, &path);
    ok = ok && ask(daemon, &sides, &path, out, err);
    if (ok && !call->json)
        sides_name_files(&sides, *out);
    sides_free(&sides);
    buffer_free(&path);
    return ok;
}

static bool run_compare(struct invocation *call, struct error *err)
{
    size_t limit = DEFAULT_ROWS;
    struct report_files reports;
    json_t *comparison = NULL;
    bool ok = report_files_open(call, &reports, err) &&
              arguments_limit(call->arguments, "verbose", &limit, err) &&
              fetch_comparison(call, &reports, &comparison, err) &&
              report_files_write(&reports, comparison, err);
    if (ok && call->json)
        print_json(call->out, comparison);
    else if (ok)
        comparison_view_print(call->out, comparison, limit);
    call->status = outcome_status(comparison, arguments_switch(call->arguments, "strict"));
    json_decref(comparison);
    return report_files_close(&reports, ok, err);
}

/* --all is taken: it tells the importer to keep every process of a trace. */
static const struct flag FLAGS[] = {
    {"threshold", "SIZE",
     "the least change that counts, as 2% or 0.02; else samegear.json's, or 2%", 0},
    {"strict", NULL, "exit with 3 if the verdict is inconclusive, or not settled", 0},
    {"force", NULL, "judge even runs that are incomparable", 0},
    {"sequential", NULL, "for runs that still grow: stay valid however often you ask", 0},
    {"device", "ID", "where selectors look, like --project, --benchmark, --gpu and --machine", 0},
    {"limit", "N", "show the N series that matter most (40)", 0},
    {"verbose", NULL, "show every series, and every reason", 'v'},
    REPORT_FLAGS,
    {0},
};

const struct command COMMAND_COMPARE = {
    .name = "compare",
    .operands = "BASELINE [CANDIDATE]",
    .least_operands = 1,
    .most_operands = 2,
    .summary = "say whether the candidate is faster or slower than the baseline",
    .about = "Compares two sides at equal performance state. A side is a file, a run's id or the "
             "start of one, or several of these with commas between them, as repeats. One argument "
             "compares the two arms of an interleaved run.\n"
             "A side may also be a selector: a branch, a commit, a variant, latest or pinned. It "
             "takes the runs that suit the other side. Where a name is ambiguous, put branch:, "
             "commit: or variant: before it.\n"
             "Files need no running daemon, and are not stored.\n"
             "Exit status: 0 same, faster or inconclusive; 1 slower, or over a budget; 2 "
             "incomparable, or an error; "
             "3 inconclusive under --strict.",
    .examples = "samegear compare before.csv after.csv\n"
                "samegear compare main latest\n"
                "samegear compare --threshold 1% --strict 3fa85f64,9b1deb4d 2c5ea4c0,7d793037",
    .flags = FLAGS,
    .groups = FLAGS_IMPORTER | FLAGS_FIELDS,
    .fields_heading = "Describing the files (stored runs keep their own fields)",
    .run = run_compare,
};
