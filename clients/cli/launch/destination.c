#include "clients/cli/launch/destination.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "clients/cli/launch/saved_run.h"
#include "clients/cli/reply.h"
#include "clients/lib/transport.h"
#include "common/batcher.h"
#include "common/fields.h"
#include "common/system.h"
#include "common/units.h"

#define FILE_SCHEME "file:"

enum {
    PATIENCE_S = 10,
};

struct sealing {
    struct transport transport;
    struct error *err;
};

static const char *path_in(const char *endpoint)
{
    bool is_file = endpoint && strncmp(endpoint, FILE_SCHEME, strlen(FILE_SCHEME)) == 0;
    return is_file ? endpoint + strlen(FILE_SCHEME) : NULL;
}

bool destination_open_daemon(struct api *api, struct destination *out, struct error *err)
{
    out->api = api;
    buffer_print(&out->endpoint, "%s", api_zmq_endpoint(api));
    return !out->endpoint.failed || error_memory(err);
}

/* Absolute, since the program may change its folder. */
bool destination_open_file(const char *path, struct destination *out, struct error *err)
{
    char folder[PATH_MAX] = "";
    if (*path != '/' && !getcwd(folder, sizeof folder))
        return error_set(err, "cannot find the current folder: %s", strerror(errno));
    buffer_print(&out->endpoint, FILE_SCHEME "%s%s%s", folder, *folder ? "/" : "", path);
    return !out->endpoint.failed || error_memory(err);
}

bool destination_open(struct invocation *call, struct destination *out, struct error *err)
{
    const char *path = path_in(getenv("SAMEGEAR_ENDPOINT"));
    if (path && !arguments_value(call->arguments, "url"))
        return destination_open_file(path, out, err);
    if (invocation_connect(call, err))
        return destination_open_daemon(call->api, out, err);
    const struct error cause = *err;
    return error_of(err, cause.kind, "%.900s. SAMEGEAR_ENDPOINT=file:run.gear needs no daemon",
                    cause.message);
}

void destination_close(struct destination *destination)
{
    buffer_free(&destination->endpoint);
}

const char *destination_path(const struct destination *destination)
{
    return path_in(destination->endpoint.bytes);
}

static bool send_batch(void *context, const uint8_t *batch, size_t size)
{
    struct sealing *sealing = context;
    return sealing->transport.send(sealing->transport.self, batch, size, sealing->err);
}

static bool write_seal(struct batcher *batcher, const struct run_settings *settings,
                       enum outcome outcome)
{
    for (size_t i = 0; i < settings->count; i++) {
        const struct field_record field = {settings->items[i].key, settings->items[i].value};
        if (!importer_default_field(field.key) && /* the program's own outrank those */
            !batcher_add(batcher, &(struct record){.type = RECORD_FIELD, .field = field}))
            return false;
    }
    return batcher_add(batcher, &(struct record){.type = RECORD_END, .outcome = outcome}) &&
           batcher_flush(batcher);
}

static bool await_storing(const struct transport *transport, uint32_t sequence,
                          const char *endpoint, struct error *err)
{
    if (transport->hurry)
        transport->hurry(transport->self);
    int64_t deadline_ns = system_monotonic_ns() + PATIENCE_S * NS_PER_S;
    for (struct transport_state state; transport->poll(transport->self, &state, err);
         poll(NULL, 0, 1)) {
        if (state.stored >= sequence)
            return true;
        if (state.absent || system_monotonic_ns() > deadline_ns)
            return error_set(err, "the daemon at %s stopped answering; see its log", endpoint);
    }
    return false;
}

static bool send_seal(const struct destination *destination, uint64_t run,
                      const struct run_settings *settings, enum outcome outcome, struct error *err)
{
    const char *path = destination_path(destination), *endpoint = destination->endpoint.bytes;
    struct sealing sealing = {.err = err};
    if (path ? !transport_open_file(path, &sealing.transport, err)
             : !transport_open_zmq(endpoint, NULL, 0, &sealing.transport, err))
        return false;
    struct batcher batcher = {.memory = malloc(WIRE_MAX_MESSAGE_BYTES),
                              .run = run,
                              .writer = system_random_id(),
                              .sink = send_batch,
                              .context = &sealing};
    bool ok = (batcher.memory || error_memory(err)) && write_seal(&batcher, settings, outcome) &&
              await_storing(&sealing.transport, batcher.sequence, endpoint, err);
    free(batcher.memory);
    sealing.transport.close(sealing.transport.self);
    return ok;
}

static bool read_fields(const struct destination *destination, uint64_t run,
                        struct run_settings *out, struct error *err)
{
    if (!destination->api)
        return saved_run_fields(destination_path(destination), run, out, err);
    json_t *head = NULL;
    bool ok = api_get_head(destination->api, wire_id_text(run).text, &head, err);
    for (enum field field = 0; ok && field < FIELD_COUNT; field++) {
        const json_t *value = json_object_get(head, field_name(field));
        const char *text = json_is_true(value)    ? "true"
                           : json_is_false(value) ? "false"
                                                  : reply_string(value);
        ok = !*text || run_settings_add(out, field_name(field), text, err);
    }
    json_decref(head);
    return ok;
}

static const char *value_of(const struct run_settings *settings, const char *key)
{
    const char *value = run_settings_value(settings, key);
    return value && *value ? value : NULL;
}

/* A program that names another commit was not built from this checkout. */
static bool choose_defaults(const struct run_settings *settings, const struct run_settings *stored,
                            struct run_settings *out, struct error *err)
{
    const char *commit = value_of(stored, field_name(FIELD_COMMIT));
    if (commit && !field_same_commit(commit, value_of(settings, IMPORT_DEFAULT_PREFIX "commit")))
        return true;
    for (size_t i = 0; i < settings->count; i++) {
        const char *field = importer_default_field(settings->items[i].key);
        if (field && !value_of(stored, field) && !run_settings_value(settings, field) &&
            !run_settings_add(out, field, settings->items[i].value, err))
            return false;
    }
    return true;
}

static bool has_defaults(const struct run_settings *settings)
{
    bool found = false;
    for (size_t i = 0; i < settings->count; i++)
        found |= importer_default_field(settings->items[i].key) != NULL;
    return found;
}

/* Only once the first seal is stored is all that the program said sure to be there. */
bool destination_seal(const struct destination *destination, uint64_t run,
                      const struct run_settings *settings, enum outcome outcome, struct error *err)
{
    struct run_settings stored = {0}, defaults = {0};
    bool ok = send_seal(destination, run, settings, outcome, err) &&
              (!has_defaults(settings) || read_fields(destination, run, &stored, err)) &&
              choose_defaults(settings, &stored, &defaults, err) &&
              (defaults.count == 0 || send_seal(destination, run, &defaults, outcome, err));
    run_settings_free(&stored);
    run_settings_free(&defaults);
    return ok;
}

bool destination_has_samples(const struct destination *destination, uint64_t run, bool *out,
                             struct error *err)
{
    if (!destination->api)
        return saved_run_has_samples(destination_path(destination), run, out, err);
    json_t *head;
    if (!api_get_head(destination->api, wire_id_text(run).text, &head, err))
        return false;
    *out = reply_number(head, "samples") > 0;
    json_decref(head);
    return true;
}

bool destination_discard(const struct destination *destination, uint64_t run, struct error *err)
{
    if (!destination->api)
        return saved_run_cut(destination_path(destination), run, err);
    struct buffer path = {0};
    api_path_run(&path, wire_id_text(run).text);
    bool ok = api_call(destination->api, "DELETE", &path, NULL, err);
    buffer_free(&path);
    return ok;
}
