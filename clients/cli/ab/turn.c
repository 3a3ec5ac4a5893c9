#include "clients/cli/ab/turn.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "clients/cli/ab/harvest.h"
#include "clients/cli/interrupt.h"
#include "clients/cli/launch/injection.h"
#include "clients/cli/scratch.h"
#include "common/system.h"

enum {
    TAIL_BYTES = 2000, /* of a failed command's output */
    SHOWN_BYTES = 1 << 20,
    SHELL_SIGNAL_BASE = 128,
};

/* What lasts for one turn. */
struct workings {
    struct run_settings settings, fields;
    struct buffer folder, output_path, script;
    int log_fd;
};

static bool add_setting(struct workings *work, const char *key, const char *value,
                        struct error *err)
{
    bool is_field = field_key_is_known(key) || importer_default_field(key);
    return run_settings_add(&work->settings, key, value, err) &&
           (!is_field || run_settings_add(&work->fields, key, value, err));
}

static bool describe(const struct turn *turn, struct workings *work, struct error *err)
{
    const struct run_settings *given = turn->setup->settings;
    for (size_t i = 0; i < given->count; i++) {
        if (!add_setting(work, given->items[i].key, given->items[i].value, err))
            return false;
    }
    return add_setting(work, field_name(FIELD_TITLE), turn->title, err) &&
           add_setting(work, field_name(FIELD_VARIANT), turn->contestant->variant, err) &&
           add_setting(work, FIELD_TAG_KEY, turn->setup->tag, err);
}

/* With a trap, the shell outlives the program, which may still be sending its last frames. The
 * shell itself injects the hook, as macOS strips that variable on the way into /bin/sh. */
static void write_script(const struct turn *turn, struct buffer *script)
{
    const char *variable = injection_method()->variable;
    buffer_print(script, "trap exit HUP INT TERM; ");
    if (turn->setup->hook->kind == HOOK_PRELOADED)
        buffer_print(script, "export %s=\"${%s:+$%s:}$1\"; shift; ", variable, variable, variable);
    buffer_print(script, "%s", turn->contestant->command);
}

static bool prepare(const struct turn *turn, struct workings *work, struct error *err)
{
    if (!describe(turn, work, err) || !scratch_folder(&work->folder, err) ||
        !scratch_file(&work->log_fd, err))
        return false;
    buffer_print(&work->output_path, "%s/output", work->folder.bytes);
    write_script(turn, &work->script);
    return !(work->output_path.failed || work->script.failed) || error_memory(err);
}

static bool ends_as_planned(const struct turn *turn)
{
    return turn->setup->run_ns > 0 && turn->setup->run_ns <= turn->most_ns;
}

static bool record(const struct turn *turn, const struct workings *work, uint64_t run,
                   struct program_result *out, struct error *err)
{
    const struct turn_setup *setup = turn->setup;
    const char *preloaded = setup->hook->kind == HOOK_PRELOADED ? setup->hook->library.bytes : NULL;
    const char *const argv[] = {"/bin/sh", "-c", work->script.bytes, "sh", preloaded, NULL};
    const struct setting variables[] = {{"SAMEGEAR_OUTPUT", work->output_path.bytes},
                                        {"SAMEGEAR_URL", api_url(setup->destination->api)},
                                        {0}};
    const struct program_recording recording = {
        .argv = argv,
        .destination = setup->destination,
        .settings = &work->fields,
        .notes = setup->notes,
        .sampling = setup->sampling,
        .hook = preloaded ? NULL : setup->hook,
        .no_probes = setup->no_probes,
        .no_git = setup->no_git,
        .length_ns = ends_as_planned(turn) ? setup->run_ns : turn->most_ns,
        .inherited = setup->inherited,
        .output_fd = work->log_fd,
        .apart = true,
        .variables = variables,
        .run = run,
    };
    return record_program(&recording, out, err);
}

/* A crash is no way to stop: the shell gives it as a status past 128. */
static bool was_stopped(const struct process_end *end)
{
    return end->timed_out && end->stopped &&
           (end->exit_status <= SHELL_SIGNAL_BASE ||
            end->exit_status == SHELL_SIGNAL_BASE + SIGTERM);
}

static bool check_end(const struct turn *turn, const struct process_end *end,
                      struct turn_result *out, struct error *err)
{
    if (end->user_signal)
        interrupt_adopt(end->user_signal);
    if (!interrupt_check(err))
        return false;
    out->out_of_time = end->timed_out && !ends_as_planned(turn);
    if (out->out_of_time)
        return error_input(err, "it was still running when the time was up; raise --seconds, or "
                                "give --run-seconds if it never ends by itself");
    if (was_stopped(end))
        return true;
    if (end->signal_number)
        return error_input(err, "it was killed by signal %d (%s); try it on its own",
                           end->signal_number, strsignal(end->signal_number));
    return end->exit_status == 0 ||
           error_input(err, "it exited with status %d; try it on its own", end->exit_status);
}

static void show_output(const struct turn *turn, int log_fd, off_t most_bytes)
{
    struct printer *notes = turn->setup->notes;
    struct buffer tail = {0};
    off_t size = lseek(log_fd, 0, SEEK_END), skipped = size > most_bytes ? size - most_bytes : 0;
    char *text = size > 0 ? buffer_reserve(&tail, (size_t)(size - skipped)) : NULL;
    ssize_t got = text ? pread(log_fd, text, (size_t)(size - skipped), skipped) : 0;
    if (got > 0) {
        buffer_grew(&tail, (size_t)got);
        if (notes->terminal)
            print_erase(notes);
        for (char *line; (line = strsep(&text, "\n")) && (*line || text); skipped = 0) {
            print_text(notes, STYLE_DIM, "%s| %s", turn->contestant->variant, skipped ? "…" : "");
            print_text(notes, STYLE_PLAIN, "%s", line);
            print_newline(notes);
        }
    }
    buffer_free(&tail);
}

static bool play(const struct turn *turn, struct workings *work, struct turn_result *out,
                 struct error *err)
{
    const struct harvest harvest = {turn, &work->settings, work->output_path.bytes};
    struct program_result result;
    out->run = system_random_id();
    bool ok = record(turn, work, out->run, &result, err) &&
              check_end(turn, &result.end, out, err) && harvest_gather(&harvest, &out->run, err);
    if (turn->setup->shows_output)
        show_output(turn, work->log_fd, SHOWN_BYTES);
    else if (!ok && !out->out_of_time && !interrupt_came())
        show_output(turn, work->log_fd, TAIL_BYTES);
    return ok;
}

bool turn_take(const struct turn *turn, struct turn_result *out, struct error *err)
{
    *out = (struct turn_result){0};
    struct workings work = {.log_fd = -1};
    bool ok = prepare(turn, &work, err) && play(turn, &work, out, err);
    if (work.log_fd >= 0)
        close(work.log_fd);
    scratch_folder_remove(&work.folder);
    buffer_free(&work.output_path);
    buffer_free(&work.script);
    run_settings_free(&work.settings);
    run_settings_free(&work.fields);
    return ok;
}
