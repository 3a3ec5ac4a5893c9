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

bool destination_seal(const struct destination *destination, uint64_t run,
                      const struct run_settings *settings, enum outcome outcome, struct error *err)
{
    const char *path = destination_path(destination), *endpoint = destination->endpoint.bytes;
    struct sealing sealing = {.err = err};
    if (path ? !transport_open_file(path, &sealing.transport, err)
             : !transport_open_zmq(endpoint, 0, &sealing.transport, err))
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
