#include "clients/cli/launch/record_program.h"

#include <stdlib.h>
#include <string.h>

#include "clients/cli/checkout/provenance.h"
#include "clients/cli/interrupt.h"
#include "clients/cli/launch/experiment.h"
#include "clients/cli/launch/inbox.h"
#include "clients/cli/reply.h"
#include "clients/hook/report.h"
#include "common/fields.h"
#include "common/system.h"
#include "common/units.h"

#define ASKING_NS (250 * NS_PER_MS) /* between two questions for the program's GPU */

enum {
    TICK_MS = 50,
};

struct session {
    const struct program_recording *wanted;
    uint64_t run;
    struct process *process;
    struct inbox inbox;
    struct sampling *sampling;
    bool hook_connected, layer_stood_aside;
    int64_t next_asking_ns;
    struct experiment experiment; /* the latest */
    uint64_t *swap_runs;
    size_t swap_count;
};

/* Never the arguments, which may hold secrets. */
static const char *program_name(const struct program_recording *wanted)
{
    const char *slash = strrchr(wanted->argv[0], '/');
    return slash ? slash + 1 : wanted->argv[0];
}

static void instruct(const struct session *session, struct environment *environment)
{
    const struct program_recording *wanted = session->wanted;
    for (size_t i = 0; i < wanted->settings->count; i++) {
        enum field field;
        if (field_find(wanted->settings->items[i].key, &field))
            environment_set(environment, field_variable(field), wanted->settings->items[i].value);
    }
    environment_set(environment, "SAMEGEAR_RUN", wire_id_text(session->run).text);
    environment_set(environment, "SAMEGEAR_ENDPOINT", wanted->destination->endpoint.bytes);
    environment_set(environment, REPORT_VARIABLE, session->inbox.path.bytes);
    environment_set(environment, "SAMEGEAR_SWAP", wanted->swap);
    for (const struct setting *at = wanted->variables; at && at->key; at++)
        environment_set(environment, at->key, at->value);
    if (wanted->no_probes)
        environment_set(environment, "SAMEGEAR_PROBES", "0");
    environment_set(environment, PROVENANCE_OFF_VARIABLE, wanted->no_git ? "1" : NULL);
    injection_add(environment, wanted->hook);
}

static bool launch(struct session *session, struct error *err)
{
    const struct program_recording *wanted = session->wanted;
    struct environment environment = {0};
    environment_inherit(&environment);
    instruct(session, &environment);
    const struct process_options options = {wanted->argv,       environment_finish(&environment),
                                            &wanted->inherited, wanted->length_ns,
                                            wanted->output_fd,  wanted->apart};
    bool ok = (options.environment || error_memory(err)) &&
              process_start(session->process, &options, err);
    environment_free(&environment);
    return ok;
}

static void begin_experiment(struct session *session, const char *id)
{
    uint64_t run, *slot;
    if (!wire_id_parse(id, &run) || !(slot = ARRAY_PUSH(session->swap_runs, session->swap_count)))
        return;
    *slot = run;
    sampling_move(session->sampling, run);
    const struct program_recording *wanted = session->wanted;
    experiment_conclude(&session->experiment);
    session->experiment = (struct experiment){
        .api = wanted->destination->api, .notes = wanted->notes, .id = wire_id_text(run)};
    print_paragraph(wanted->notes, STYLE_BOLD, "", "Edit %zu is being measured, as run %s.",
                    session->swap_count, session->experiment.id.text);
}

/* Line by line and unwrapped, since a compiler points at columns. */
static void show_error(struct printer *notes, char *text)
{
    print_paragraph(notes, STYLE_BAD, "", "The shader was not swapped:");
    for (char *line; (line = strsep(&text, "\n")) && (*line || text);) {
        print_text(notes, STYLE_PLAIN, "  %s", line);
        print_newline(notes);
    }
}

static void note_aside(struct session *session)
{
    if (session->wanted->swap && !session->layer_stood_aside)
        print_paragraph(session->wanted->notes, STYLE_BAD, "",
                        "No shader can be swapped: the program links libsamegear, so the Vulkan "
                        "layer stays out. Set " REPORT_ALONGSIDE_VARIABLE "=1 to have both.");
    session->layer_stood_aside = true;
}

static void read_inbox(struct session *session)
{
    for (struct inbox_message message; inbox_next(&session->inbox, &message);) {
        if (strcmp(message.word, REPORT_CONNECTED) == 0) {
            const char *space = strchr(message.text, ' ');
            session->hook_connected = true;
            sampling_learn_gpu(session->sampling, space ? space + 1 : "");
        } else if (strcmp(message.word, REPORT_ADDRESS) == 0) {
            sampling_learn_address(session->sampling, message.text);
        } else if (strcmp(message.word, REPORT_ASIDE) == 0) {
            note_aside(session);
        } else if (strcmp(message.word, REPORT_SWAP) == 0) {
            begin_experiment(session, message.text);
        } else if (strcmp(message.word, REPORT_ERROR) == 0) {
            show_error(session->wanted->notes, message.text);
        }
    }
}

/* A program that reports through the library tells only the daemon. */
static void ask_for_gpu(struct session *session, bool is_last_chance)
{
    struct api *api = session->wanted->destination->api;
    int64_t now_ns = system_monotonic_ns();
    bool is_due = sampling_wants_gpu(session->sampling) && now_ns >= session->next_asking_ns;
    if (!api || !(is_due || is_last_chance))
        return;
    session->next_asking_ns = now_ns + ASKING_NS;
    json_t *head;
    struct error ignored;
    if (!api_get_head(api, wire_id_text(session->run).text, &head, &ignored))
        return;
    const char *gpu = reply_text(json_object_get(head, "device"), "gpu");
    sampling_learn_gpu(session->sampling, gpu);
    if (is_last_chance && !*gpu)
        sampling_name_gpu(session->sampling);
    json_decref(head);
}

static void follow(struct session *session, struct process_end *end)
{
    for (bool ended = false; !ended;) {
        ended = process_wait(session->process, TICK_MS, end);
        read_inbox(session);
        ask_for_gpu(session, ended);
        if (!ended)
            experiment_follow(&session->experiment);
    }
}

/* Ends a run, and keeps it only if it has samples. Then its id goes into *kept. */
static bool settle(const struct session *session, uint64_t run, enum outcome outcome,
                   uint64_t *kept, struct error *err)
{
    const struct destination *destination = session->wanted->destination;
    bool has_samples;
    if (!destination_seal(destination, run, session->wanted->settings, outcome, err) ||
        !destination_has_samples(destination, run, &has_samples, err))
        return error_at(err, "run %s may be incomplete", wire_id_text(run).text);
    bool keep = has_samples || run == session->wanted->run;
    if (keep)
        *kept = run;
    return keep || destination_discard(destination, run, err);
}

static bool fail_as_idle(const struct program_recording *wanted, enum hook_kind kind,
                         struct error *err)
{
    bool is_layer = kind == HOOK_LAYER;
    return error_input(err,
                       "nothing was recorded: the %s connected, but no GPU work of %.100s reached "
                       "%.200s. Let it run for longer. A sandboxed app needs %s",
                       is_layer ? "Vulkan layer" : "hook", program_name(wanted),
                       wanted->destination->endpoint.bytes,
                       is_layer ? "access to that address"
                                : "the entitlement com.apple.security.network.client");
}

static bool fail_as_silent(const struct session *session, struct error *err)
{
    const char *name = program_name(session->wanted);
    const struct hook *hook = session->wanted->hook;
    enum hook_kind kind = hook ? hook->kind : HOOK_NONE;
    if (session->hook_connected)
        return fail_as_idle(session->wanted, kind, err);
    if (session->layer_stood_aside)
        return error_input(err,
                           "nothing was recorded: %.100s links libsamegear, so the Vulkan layer "
                           "left the timing to it, but it sent none. Set " REPORT_ALONGSIDE_VARIABLE
                           "=1 to have the layer time it too",
                           name);
    if (kind == HOOK_PRELOADED)
        return error_input(err,
                           "nothing was recorded: the hook never connected. Either %.100s made no "
                           "GPU device, or the hook was kept out. %s",
                           name, injection_obstacles(hook));
    if (kind != HOOK_NONE)
        return error_input(
            err,
            "nothing was recorded: no Vulkan work of %.100s was seen, and it sent no "
            "timing through libsamegear. %s",
            name, injection_obstacles(hook));
    return error_input(err,
                       "nothing was recorded: a hook never connected, as none was injected, and "
                       "%.100s sent no timing through libsamegear. Link it with -lsamegear and "
                       "call gear_span, or leave out --hook none",
                       name);
}

/* The plain run is the result. With --swap it may be empty, and the last experiment stands in. */
static bool finish(struct session *session, struct program_result *out, struct error *err)
{
    enum outcome outcome = out->end.stopped ? OUTCOME_PROGRAM_STOPPED : OUTCOME_PROGRAM_GONE;
    for (size_t i = 0; i < session->swap_count; i++) {
        if (!settle(session, session->swap_runs[i], outcome, &out->run, err))
            return false;
    }
    if (!settle(session, session->run, outcome, &out->run, err))
        return false;
    experiment_conclude(&session->experiment);
    return out->run != 0 || fail_as_silent(session, err);
}

static bool prepare(struct session *session, struct error *err)
{
    const struct program_recording *wanted = session->wanted;
    const struct sampling_options sampling = {wanted->sampling, wanted->destination->endpoint.bytes,
                                              session->run, program_name(wanted), wanted->settings};
    session->process = process_new();
    return (session->process || error_memory(err)) && interrupt_check(err) &&
           inbox_open(&session->inbox, err) && sampling_open(&sampling, &session->sampling, err);
}

bool record_program(const struct program_recording *recording, struct program_result *out,
                    struct error *err)
{
    *out = (struct program_result){0};
    struct session session = {.wanted = recording,
                              .run = recording->run ? recording->run : system_random_id()};
    bool has_run = prepare(&session, err);
    if (has_run && !recording->destination->api) /* a file cannot be asked what the program said */
        sampling_name_gpu(session.sampling);
    out->ran = has_run && launch(&session, err);
    if (out->ran)
        follow(&session, &out->end);
    sampling_close(session.sampling);
    struct error ignored;
    if (has_run && !out->ran)
        destination_discard(recording->destination, session.run, &ignored);
    bool ok = out->ran && finish(&session, out, err);
    inbox_close(&session.inbox);
    free(session.swap_runs);
    process_free(session.process);
    return ok;
}
