#include <inttypes.h>
#include <stdlib.h>

#include "clients/cli/ab/contest.h"
#include "clients/cli/checkout/provenance.h"
#include "clients/cli/flags.h"
#include "clients/cli/interrupt.h"
#include "clients/cli/launch/injection.h"
#include "clients/cli/outcome.h"
#include "clients/cli/reply.h"
#include "clients/cli/report_files.h"
#include "clients/cli/scratch.h"
#include "clients/cli/views/comparison_view.h"
#include "common/system.h"

enum {
    DEFAULT_SECONDS = 300,
    DEFAULT_WARMUP_ROUNDS = 1,
    DEFAULT_ROWS = 40,
    LEAST_ROUNDS = 3, /* fewer give no verdict */
};

/* What a contest borrows. */
struct holdings {
    struct run_settings settings;
    struct hook hook;
    struct buffer question, tag;
    struct scratch_daemon private_daemon;
    struct destination destination;
    struct report_files reports;
};

/* Without the flag, *out is left alone. */
static bool read_count(const struct arguments *arguments, const char *key, size_t least,
                       size_t most, size_t *out, struct error *err)
{
    const char *text = arguments_value(arguments, key);
    if (!text)
        return true;
    bool is_digits = *text && !text[strspn(text, "0123456789")];
    *out = strtoul(text, NULL, 10);
    return (is_digits && *out >= least && *out <= most) ||
           error_input(err, "%s is \"%.80s\"; use a whole number from %zu to %zu",
                       flag_spelling(key).text, text, least, most);
}

static bool read_length(const struct arguments *arguments, const char *key, int64_t *out_ns,
                        struct error *err)
{
    return arguments_seconds(arguments, key, out_ns, err) &&
           (*out_ns > 0 || !arguments_value(arguments, key) ||
            error_input(err, "%s is 0; give more, or leave it out", flag_spelling(key).text));
}

static bool read_limits(const struct arguments *arguments, struct contest *contest,
                        struct error *err)
{
    struct schedule *schedule = &contest->schedule;
    size_t seed = (uint32_t)system_random_id();
    schedule->most_rounds = SCHEDULE_MAX_ROUNDS;
    schedule->most_ns = DEFAULT_SECONDS * NS_PER_S;
    contest->warmup_rounds = DEFAULT_WARMUP_ROUNDS;
    bool ok =
        read_count(arguments, "seed", 0, UINT32_MAX, &seed, err) &&
        read_count(arguments, "rounds", LEAST_ROUNDS, SCHEDULE_MAX_ROUNDS, &schedule->most_rounds,
                   err) &&
        read_count(arguments, "warmup", 0, SCHEDULE_MAX_ROUNDS, &contest->warmup_rounds, err) &&
        read_length(arguments, "seconds", &schedule->most_ns, err) &&
        read_length(arguments, "run_seconds", &contest->setup.run_ns, err);
    schedule->seed = seed;
    return ok;
}

/* Each side has a variant, which keeps its runs from becoming a branch's baseline. */
static bool read_contestants(const struct arguments *arguments, struct contest *contest,
                             struct error *err)
{
    static const char *const KEYS[] = {"variant_a", "variant_b"}, *const NAMES[] = {"A", "B"};
    if (arguments->operand_count != SCHEDULE_SIDES)
        return error_input(err, "give two commands, each in quotes, as in `samegear ab './old "
                                "--frames 500' './new --frames 500'`");
    for (size_t side = 0; side < SCHEDULE_SIDES; side++) {
        const char *command = arguments->operands[side],
                   *variant = arguments_value(arguments, KEYS[side]);
        if (!command[strspn(command, " \t\n")])
            return error_input(err, "command %s is empty; say what to run", NAMES[side]);
        contest->contestants[side] = (struct contestant){
            .command = command, .variant = variant && *variant ? variant : NAMES[side]};
    }
    return true;
}

static bool write_question(struct invocation *call, struct buffer *path, struct error *err)
{
    buffer_print(path, "/compare");
    api_path_parameter(path, "sequential", "true");
    if (arguments_switch(call->arguments, "force"))
        api_path_parameter(path, "force", "true");
    return outcome_add_threshold(call, path, err);
}

/* A daemon that the user named must answer. Without one, the default is merely tried. */
static bool find_daemon(struct invocation *call, struct holdings *held, struct error *err)
{
    const char *named = getenv("SAMEGEAR_URL");
    if (!arguments_switch(call->arguments, "no_store")) {
        if (invocation_connect(call, err))
            return destination_open_daemon(call->api, &held->destination, err);
        if (arguments_value(call->arguments, "url") || (named && *named) || interrupt_came())
            return false;
        print_paragraph(call->notes, STYLE_DIM, "",
                        "The runs will not be kept, as no daemon at " API_DEFAULT_URL
                        " takes them.");
    }
    return scratch_daemon_open(&held->private_daemon, err) &&
           destination_open_daemon(held->private_daemon.api, &held->destination, err);
}

static bool prepare(struct invocation *call, struct holdings *held, struct contest *contest,
                    struct error *err)
{
    const struct arguments *arguments = call->arguments;
    struct turn_setup *setup = &contest->setup;
    buffer_print(&held->tag, FIELD_ROUNDS_TAG_PREFIX "%08" PRIx32, (uint32_t)system_random_id());
    if (!read_contestants(arguments, contest, err) || !read_limits(arguments, contest, err) ||
        !write_question(call, &held->question, err) ||
        !run_settings_gather(&held->settings, arguments, err) ||
        !sampling_choose(arguments, &held->settings, &setup->sampling, err) ||
        !injection_find_hook(arguments_value(arguments, "hook"), &held->hook, err) ||
        !find_daemon(call, held, err))
        return false;
    setup->destination = &held->destination;
    setup->settings = &held->settings;
    setup->tag = held->tag.bytes;
    setup->notes = call->notes;
    setup->hook = &held->hook;
    setup->no_probes = arguments_switch(arguments, "no_probes");
    setup->no_git = !provenance_is_wanted(arguments);
    setup->shows_output = arguments_switch(arguments, "show_output");
    contest->question = &held->question;
    contest->title = run_settings_value(&held->settings, field_name(FIELD_TITLE));
    return !(held->tag.failed || held->question.failed) || error_memory(err);
}

static void announce(struct invocation *call, const struct holdings *held,
                     const struct contest *contest)
{
    for (size_t side = 0; side < SCHEDULE_SIDES; side++)
        print_paragraph(call->notes, STYLE_BOLD,
                        side ? "B, the candidate: " : "A, the baseline:  ", "%s",
                        contest->contestants[side].command);
    bool is_kept = !held->private_daemon.api;
    print_paragraph(call->notes, STYLE_DIM, "",
                    "Taking turns for at most %g s or %zu rounds, with --seed %" PRIu64 ".%s%s%s",
                    (double)contest->schedule.most_ns / NS_PER_S, contest->schedule.most_rounds,
                    contest->schedule.seed, is_kept ? " The runs get the tag " : "",
                    is_kept ? held->tag.bytes : "", is_kept ? "." : "");
}

static bool fetch_verdict(struct holdings *held, const struct contest *contest, json_t **out,
                          struct error *err)
{
    bool is_private = held->private_daemon.api != NULL;
    contest_add_runs(contest, &held->question);
    report_files_ask(&held->reports, &held->question, is_private);
    if (!api_call(held->destination.api, "GET", &held->question, out, err))
        return false;
    if (is_private) /* the page goes with the daemon */
        json_object_del(*out, "url");
    return json_object_set_new(*out, "ab", contest_json(contest)) == 0 || error_memory(err);
}

static bool give_verdict(struct invocation *call, struct holdings *held,
                         const struct contest *contest, size_t rows, struct error *err)
{
    json_t *comparison = NULL;
    bool ok = fetch_verdict(held, contest, &comparison, err) &&
              report_files_write(&held->reports, comparison, err);
    if (ok && call->json)
        print_json(call->out, comparison);
    else if (ok)
        comparison_view_print(call->out, comparison, rows);
    if (ok)
        call->status = outcome_status(comparison, arguments_switch(call->arguments, "strict"));
    json_decref(comparison);
    return ok;
}

static void release(struct holdings *held)
{
    destination_close(&held->destination);
    scratch_daemon_close(&held->private_daemon);
    run_settings_free(&held->settings);
    injection_free(&held->hook);
    buffer_free(&held->question);
    buffer_free(&held->tag);
}

static bool run_ab(struct invocation *call, struct error *err)
{
    struct contest contest = {.setup = {.inherited = descriptors_now()}};
    struct holdings held = {0};
    size_t rows = DEFAULT_ROWS;
    bool ok = report_files_open(call, &held.reports, err) &&
              arguments_limit(call->arguments, "verbose", &rows, err) &&
              prepare(call, &held, &contest, err);
    if (ok)
        announce(call, &held, &contest);
    ok = ok && contest_run(&contest, err) && give_verdict(call, &held, &contest, rows, err);
    ok = report_files_close(&held.reports, ok, err);
    release(&held);
    if (contest.signal_number) /* a job that was cancelled must not pass */
        interrupt_adopt(contest.signal_number);
    return ok;
}

static const struct flag FLAGS[] = {
    {"seconds", "N", "stop after this long in all (300)", 0},
    {"rounds", "N", "stop after this many runs of each command (100, the most)", 0},
    {"warmup", "N", "rounds to run first and throw away (1)", 0},
    {"run_seconds", "N", "end each run after this long, for programs that never do", 0},
    {"seed", "N", "repeat an earlier order", 0},
    {"threshold", "SIZE", "the least change that counts, as 2% (the default) or 0.02", 0},
    {"strict", NULL, "exit with 3 in place of 0 unless the verdict is settled", 0},
    {"force", NULL, "judge even runs that are incomparable", 0},
    {"variant_a", "NAME", "the variant of the first command's runs (A)", 0},
    {"variant_b", "NAME", "the variant of the second command's runs (B)", 0},
    {"no_store", NULL, "keep no runs, and need no daemon", 0},
    {"show_output", NULL, "print what each command printed", 0},
    {"locked", "LEVEL", "you hold the GPU at minimum, medium or maximum", 0},
    {"sampler", "ID", "the GPU whose state is read, or none; `samegear doctor` lists them", 0},
    {"hook", "LIBRARY", "a hook to inject in place of our own, or none", 0},
    {"no_probes", NULL, "have the hook run no probe shaders", 0},
    {"limit", "N", "show the N series that matter most (40)", 0},
    {"verbose", NULL, "show every series, and every reason", 'v'},
    REPORT_FLAGS,
    {0},
};

const struct command COMMAND_AB = {
    .name = "ab",
    .operands = "'COMMAND A' 'COMMAND B'",
    .most_operands = SIZE_MAX,
    .summary = "run two commands in turns until it is clear which is faster",
    .about = "Runs two shell commands in a balanced random order, reads the GPU's state beside "
             "them, and stops once the verdict on B against A is settled or the time is up. Ctrl-C "
             "gives the verdict so far.\n"
             "A command reports through the hook, libsamegear or `samegear record`, or writes any "
             "importable file to $SAMEGEAR_OUTPUT. Without a daemon the runs are not kept.\n"
             "Exit status: 0 same, faster or inconclusive; 1 slower; 2 incomparable, a command "
             "failed, or an error; 3 not settled under --strict.",
    .examples = "samegear ab './old --frames 500' './new --frames 500'\n"
                "samegear ab --run-seconds 5 ./MyApp 'FAST_BLUR=1 ./MyApp'\n"
                "samegear ab './old --csv \"$SAMEGEAR_OUTPUT\"' './new --csv \"$SAMEGEAR_OUTPUT\"'",
    .flags = FLAGS,
    .groups = FLAGS_IMPORTER | FLAGS_FIELDS | FLAGS_GIT,
    .fields_heading = "Describing the runs (or set SAMEGEAR_PROJECT and so on)",
    .without_field = "variant",
    .run = run_ab,
};
