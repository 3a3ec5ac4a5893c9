#include "clients/cli/launch/program_command.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "clients/cli/checkout/provenance.h"
#include "clients/cli/credential.h"
#include "clients/cli/interrupt.h"
#include "clients/cli/launch/layer.h"
#include "clients/cli/launch/record_program.h"
#include "clients/cli/output_file.h"
#include "clients/cli/upload.h"

/* How shells and many runtimes say that SIGTERM ended them. */
#define SHELL_STATUS_OF_SIGTERM (128 + SIGTERM)

/* What a program_recording borrows. */
struct holdings {
    const char **argv;
    struct hook hook;
    char swap[PATH_MAX];
    struct destination destination;
    struct output_file id_file; /* unused while it has no name */
};

static bool copy_argv(const struct arguments *arguments, struct holdings *held, struct error *err)
{
    held->argv = (const char **)calloc(arguments->operand_count + 1, sizeof *held->argv);
    for (size_t i = 0; held->argv && i < arguments->operand_count; i++)
        held->argv[i] = arguments->operands[i];
    return held->argv || error_memory(err);
}

static bool find_swap_file(const char *name, struct holdings *held, struct error *err)
{
    struct stat status;
    if (!realpath(name, held->swap) || stat(held->swap, &status) != 0)
        return error_input(err, "--swap is \"%.300s\": %s; name the shader file that you will edit",
                           name, strerror(errno));
    if (!S_ISREG(status.st_mode))
        return error_input(err, "--swap is \"%.300s\", which is no file; name one shader", name);
    if (held->hook.kind == HOOK_NONE)
        return error_input(err, "--swap needs a hook in the program; leave out --hook none");
    if (held->hook.kind == HOOK_PRELOADED)
        return true;
    if (held->hook.kind == HOOK_MISSING_LAYER || layer_is_disabled())
        return error_input(err, "--swap needs the layer. %s", layer_obstacles(&held->hook));
    return layer_check_shader(held->swap, err) || error_at(err, "--swap");
}

static bool prepare(struct invocation *call, struct holdings *held, struct program_recording *out,
                    struct error *err)
{
    const struct arguments *arguments = call->arguments;
    const char *swap = arguments_value(arguments, "swap"),
               *id_file = arguments_value(arguments, "id_file");
    if (!copy_argv(arguments, held, err) ||
        !sampling_choose(arguments, out->settings, &out->sampling, err) ||
        !injection_find_hook(arguments_value(arguments, "hook"), &held->hook, err) ||
        (swap && !find_swap_file(swap, held, err)) ||
        !destination_open(call, &held->destination, err))
        return false;
    if (id_file && !held->destination.api)
        return error_input(err, "a run in a file gets its id from `samegear import`; leave out "
                                "--id-file, or unset SAMEGEAR_ENDPOINT");
    credential_withhold();
    out->argv = held->argv;
    out->destination = &held->destination;
    out->hook = &held->hook;
    out->swap = swap ? held->swap : NULL;
    out->no_probes = arguments_switch(arguments, "no_probes");
    out->no_git = !provenance_is_wanted(arguments);
    return !id_file || output_file_open(id_file, &held->id_file, err);
}

static bool announce_file(struct invocation *call, const char *path, struct error *err)
{
    if (call->json) {
        json_t *saved = json_pack("{s:s}", "file", path);
        print_json(call->out, saved);
        json_decref(saved);
    }
    print_paragraph(call->notes, STYLE_DIM, "", "Saved. Store it with `samegear import %s`.", path);
    return printer_flush(call->out, err);
}

/* With --id-file, stdout is the program's alone. */
static bool announce_in_file(struct invocation *call, struct holdings *held, const char *id,
                             struct error *err)
{
    struct printer to_file = {.file = fdopen(dup(held->id_file.fd), "w"),
                              .locale = call->out->locale};
    if (!to_file.file)
        return error_memory(err);
    struct invocation redirected = *call;
    redirected.out = &to_file;
    bool ok = upload_announce(&redirected, held->argv[0], id, err) &&
              output_file_commit(&held->id_file, err);
    fclose(to_file.file);
    return ok;
}

static bool announce(struct invocation *call, struct holdings *held, uint64_t run,
                     struct error *err)
{
    if (!held->destination.api)
        return announce_file(call, destination_path(&held->destination), err);
    if (held->id_file.name)
        return announce_in_file(call, held, wire_id_text(run).text, err);
    return upload_announce(call, held->argv[0], wire_id_text(run).text, err);
}

/* Our own failure decides the status only if the program gave no reason to. */
static void end_likewise(struct invocation *call, const struct process_end *end, bool ok)
{
    bool as_planned = end->timed_out && end->stopped;
    if (end->signal_number && !as_planned)
        interrupt_adopt(end->signal_number);
    else if (end->exit_status && !(as_planned && end->exit_status == SHELL_STATUS_OF_SIGTERM))
        call->status = (enum exit_status)end->exit_status;
    else
        call->status = ok ? STATUS_FINE : STATUS_ERROR;
}

bool program_command_run(struct invocation *call, const struct run_settings *settings,
                         int64_t length_ns, struct error *err)
{
    struct program_recording recording = {.settings = settings,
                                          .notes = call->notes,
                                          .length_ns = length_ns,
                                          .inherited = descriptors_now()};
    struct holdings held = {.id_file = {.fd = -1}};
    struct program_result result = {0};
    bool ok = prepare(call, &held, &recording, err) && record_program(&recording, &result, err) &&
              announce(call, &held, result.run, err);
    if (result.ran && !ok)
        invocation_report(call, err);
    if (result.ran)
        end_likewise(call, &result.end, ok);
    output_file_close(&held.id_file);
    destination_close(&held.destination);
    injection_free(&held.hook);
    free((void *)held.argv);
    return result.ran;
}
