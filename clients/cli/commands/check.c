#include "clients/cli/checkout/ancestry.h"
#include "clients/cli/checkout/provenance.h"
#include "clients/cli/interrupt.h"
#include "clients/cli/outcome.h"
#include "clients/cli/reply.h"
#include "clients/cli/report_files.h"
#include "clients/cli/sides.h"
#include "clients/cli/views/comparison_view.h"
#include "common/fields.h"

enum {
    DEFAULT_ROWS = 40,
};

struct check {
    struct invocation *call;
    struct ci_job job; /* empty under --no-git */
    struct sides runs;
    struct scratch_daemon private_daemon;
    struct report_files reports;
    struct buffer path;
    json_t *document;
};

/* An empty flag is what --against "$GITHUB_BASE_REF" becomes outside a pull request. */
static const char *choose_against(const struct check *check)
{
    const char *given = arguments_value(check->call->arguments, "against");
    if (given && *given)
        return given;
    if (*check->job.target)
        return check->job.target;
    return *check->job.default_branch ? check->job.default_branch : "main";
}

static bool open_database(struct check *check, struct error *err)
{
    const struct arguments *arguments = check->call->arguments;
    const char *db = arguments_value(arguments, "db");
    if (!db)
        return true;
    if (!*db || arguments_value(arguments, "url"))
        return error_input(err, "--db takes a file's name, and stands in place of --url");
    check->private_daemon.kept_db = db;
    if (!scratch_daemon_open(&check->private_daemon, err))
        return error_at(err, "--db %s", db);
    check->call->api = check->private_daemon.api;
    return true;
}

static bool make_path(struct check *check, struct error *err)
{
    const struct arguments *arguments = check->call->arguments;
    buffer_print(&check->path, "/check");
    if (arguments_switch(arguments, "force"))
        api_path_parameter(&check->path, "force", "true");
    report_files_ask(&check->reports, &check->path, arguments_value(arguments, "db") != NULL);
    return outcome_add_threshold(check->call, &check->path, err);
}

static bool ask(struct check *check, const struct ancestry *ancestry, struct error *err)
{
    json_t *ids = json_array();
    for (size_t i = 0; i < check->runs.member_count; i++)
        json_array_append_new(ids, json_string(check->runs.members[i].id.text));
    json_t *question =
        json_pack("{s:o, s:s, s:O*, s:b}", "runs", ids, "against", ancestry->against, "ancestors",
                  ancestry->commits, "allow_missing_baseline",
                  arguments_switch(check->call->arguments, "allow_missing_baseline"));
    json_decref(check->document);
    check->document = NULL;
    bool ok = question
                  ? api_post_json(check->call->api, &check->path, question, &check->document, err)
                  : error_input(err, "--against is not valid UTF-8");
    json_decref(question);
    return ok;
}

static bool has_baseline(const json_t *document)
{
    return reply_is_true(json_object_get(document, "against"), "found");
}

/* Most baselines are at the merge base, so older history is fetched only once that has none. */
static bool judge(struct check *check, const json_t *run, struct error *err)
{
    const struct arguments *arguments = check->call->arguments;
    struct ancestry ancestry = {
        .against = choose_against(check),
        .run = run,
        .job = &check->job,
        .may_fetch = !arguments_switch(arguments, "no_fetch"),
        .notes = check->call->notes,
    };
    bool ok = (!provenance_is_wanted(arguments) || ancestry_find(&ancestry, err)) &&
              ask(check, &ancestry, err);
    while (ok && !has_baseline(check->document) && ancestry_extend(&ancestry))
        ok = ask(check, &ancestry, err);
    ancestry_free(&ancestry);
    return ok && interrupt_check(err);
}

/* Runs of two commits are not repeats, and have no one merge base. */
static bool check_same_commit(const struct check *check, const json_t *first, struct error *err)
{
    bool ok = true;
    for (size_t i = 1; ok && i < check->runs.member_count; i++) {
        const struct member *member = &check->runs.members[i];
        json_t *run = NULL;
        ok = api_get_head(check->call->api, member->id.text, &run, err) &&
             (field_same_commit(reply_text(first, "commit"), reply_text(run, "commit")) ||
              error_input(err, "%s and %s are of different commits; check each by itself",
                          check->runs.members[0].name, member->name));
        json_decref(run);
    }
    return ok;
}

static bool fetch_document(struct check *check, struct error *err)
{
    const struct arguments *arguments = check->call->arguments;
    json_t *first = NULL;
    bool ok = make_path(check, err) &&
              sides_add_repeats(&check->runs, arguments->operands, arguments->operand_count, err) &&
              open_database(check, err) && sides_store(&check->runs, check->call, err) &&
              api_get_head(check->call->api, check->runs.members[0].id.text, &first, err) &&
              check_same_commit(check, first, err) && judge(check, first, err);
    if (ok && check->private_daemon.api) /* the page goes with the private daemon */
        json_object_del(check->document, "url");
    json_decref(first);
    return ok;
}

static void finish(struct check *check)
{
    if (check->private_daemon.api)
        check->call->api = NULL;
    scratch_daemon_close(&check->private_daemon);
    sides_free(&check->runs);
    buffer_free(&check->path);
    json_decref(check->document);
}

static bool run_check(struct invocation *call, struct error *err)
{
    size_t limit = DEFAULT_ROWS;
    struct check check = {.call = call};
    if (provenance_is_wanted(call->arguments))
        check.job = ci_job_read();
    bool ok = report_files_open(call, &check.reports, err) &&
              arguments_limit(call->arguments, "verbose", &limit, err) &&
              fetch_document(&check, err) &&
              report_files_write(&check.reports, check.document, err);
    if (ok && call->json)
        print_json(call->out, check.document);
    else if (ok)
        comparison_view_print(call->out, check.document, limit);
    call->status = outcome_status(check.document, arguments_switch(call->arguments, "strict"));
    finish(&check);
    return report_files_close(&check.reports, ok, err);
}

static const struct flag FLAGS[] = {
    {"against", "BRANCH", "or a tag, a commit or a selector; else the CI job's target, or main", 0},
    {"allow_missing_baseline", NULL, "pass if there is nothing to compare with", 0},
    {"threshold", "SIZE", "the least change that counts, in place of samegear.json's default", 0},
    {"strict", NULL, "exit with 3 if the gate is undecided", 0},
    {"force", NULL, "judge even runs that are incomparable", 0},
    {"no_fetch", NULL, "never run git fetch", 0},
    {"db", "FILE", "use no running daemon, but this database, as kept in a CI cache", 0},
    {"limit", "N", "show the N series that matter most (40)", 0},
    {"verbose", NULL, "show every series, and every reason", 'v'},
    REPORT_FLAGS,
    {0},
};

const struct command COMMAND_CHECK = {
    .name = "check",
    .operands = "FILE|RUN...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "store a run, and fail if it is slower than its merge base",
    .about = "Stores the files, as repeats of one benchmark. It compares them with the clean runs "
             "of the same device and variant at the merge base, or at the nearest ancestor that "
             "has some. On the branch itself, the search starts at the parent.\n"
             "Exit status: 0 passed, or undecided; 1 slower, or over a budget; 2 no baseline, "
             "incomparable, or an error; 3 undecided under --strict.",
    .examples = "samegear check --benchmark sponza --gpu H100 passes.csv --against main\n"
                "samegear check run-*.json --markdown report.md --junit report.xml",
    .flags = FLAGS,
    .groups = FLAGS_IMPORTER | FLAGS_FIELDS | FLAGS_ORIGIN | FLAGS_GIT,
    .fields_heading = "Describing the files (or set SAMEGEAR_PROJECT and so on)",
    .run = run_check,
};
