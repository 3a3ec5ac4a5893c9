#include "clients/cli/upload.h"

#include <poll.h>
#include <stdlib.h>

#include "clients/cli/api.h"
#include "clients/cli/interrupt.h"
#include "clients/cli/reply.h"
#include "clients/cli/terminal/meter.h"
#include "clients/cli/upload_post.h"
#include "clients/cli/views/prose.h"
#include "common/link.h"
#include "common/system.h"
#include "common/units.h"

enum {
    POLL_MS = 50,
    CONNECT_PATIENCE_S = 5,
    PATIENCE_S = 60,
    PATIENCE_AFTER_INTERRUPT_S = 3,
};

struct courier {
    struct link *link;
    const char *endpoint;
    struct meter meter;
    struct wire_header last; /* of the last batch that was queued */
    bool broken;             /* the link failed, as `failure` says */
    struct error failure;
};

static bool poll_link(struct courier *courier, int timeout_ms)
{
    courier->broken = courier->broken || !link_poll(courier->link, timeout_ms, &courier->failure);
    return !courier->broken;
}

static bool has_pending(const struct link *link)
{
    return link_pending(link) > 0;
}

/* link_push and link_drain would sit out their whole patience after Ctrl-C, or without a daemon. */
static bool wait_while(struct courier *courier, bool (*is_busy)(const struct link *))
{
    int64_t since_ns = system_monotonic_ns();
    while (!courier->broken && is_busy(courier->link)) {
        uint32_t before = link_acknowledged(courier->link);
        int patience_s = interrupt_came() ? PATIENCE_AFTER_INTERRUPT_S : PATIENCE_S;
        if (link_is_absent(courier->link) ||
            system_monotonic_ns() - since_ns > patience_s * NS_PER_S) {
            courier->broken = true;
            return error_set(&courier->failure,
                             "the daemon does not answer at %s; check that it still runs, and "
                             "that this ZeroMQ address can be reached from here",
                             courier->endpoint);
        }
        if (poll_link(courier, POLL_MS) && link_acknowledged(courier->link) != before)
            since_ns = system_monotonic_ns();
    }
    return !courier->broken;
}

static bool queue_batch(void *context, const uint8_t *batch, size_t size)
{
    struct courier *courier = context;
    wire_header_read(batch, size, &courier->last);
    courier->broken = courier->broken || !link_queue(courier->link, batch, size, &courier->failure);
    return poll_link(courier, 0);
}

/* Ctrl-C also ends whatever writes to our stdin. What came so far must not pass for a whole file,
 * so nothing goes out after it. */
static bool take_batch(void *context, const uint8_t *batch, size_t size)
{
    return wait_while(context, link_is_full) && !interrupt_came() &&
           queue_batch(context, batch, size);
}

static void on_progress(void *context, int64_t bytes_read)
{
    struct courier *courier = context;
    meter_update(&courier->meter, bytes_read);
    poll_link(courier, 0);
}

/* Unfinished, the run would stay hidden anyway, but hold its room until the daemon swept it. */
static void discard(struct courier *courier)
{
    struct batcher batcher = {
        .memory = malloc(WIRE_MAX_MESSAGE_BYTES),
        .run = courier->last.run,
        .writer = courier->last.writer,
        .flags = WIRE_IMPORT,
        .sink = queue_batch,
        .context = courier,
        .sequence = courier->last.sequence,
    };
    if (batcher.memory && batcher.sequence > 0 &&
        batcher_add(&batcher, &(struct record){.type = RECORD_END, .outcome = OUTCOME_DISCARD}))
        batcher_flush(&batcher);
    free(batcher.memory);
}

static bool deliver(const struct upload *upload, struct courier *courier, struct error *err)
{
    const struct import_request request = {
        .fd = upload->source->fd,
        .name = upload->source->title,
        .settings = upload->settings->items,
        .setting_count = upload->settings->count,
        .run = upload->run,
        .sink = take_batch,
        .progress = on_progress,
        .context = courier,
    };
    interrupt_breaks(request.fd);
    bool was_read = importer_run(&request, err);
    interrupt_breaks(-1);
    bool link_is_to_blame = was_read || courier->broken;
    if (!was_read && interrupt_came())
        discard(courier);
    bool delivered = wait_while(courier, has_pending);
    if (!delivered && link_is_to_blame)
        *err = courier->failure;
    return was_read && delivered;
}

/* A tunnel may forward the HTTP port alone, under its own number. */
static bool connects(struct link *link)
{
    int64_t deadline_ns = system_monotonic_ns() + CONNECT_PATIENCE_S * NS_PER_S;
    link_seek_daemon(link);
    while (!link_is_connected(link)) {
        if (link_is_absent(link) || interrupt_came() || system_monotonic_ns() > deadline_ns)
            return false;
        poll(NULL, 0, 1);
    }
    return true;
}

bool upload_run(struct upload *upload, struct error *err)
{
    struct courier courier = {
        .endpoint = api_zmq_endpoint(upload->daemon),
        .meter = meter_start(upload->notes, upload->source->name, upload->source->size_bytes),
    };
    if (api_is_next_door(upload->daemon) &&
        !link_open(&(struct link_options){.endpoint = courier.endpoint}, &courier.link, err))
        return false;
    bool ok = courier.link && connects(courier.link) ? deliver(upload, &courier, err)
                                                     : upload_post(upload, &courier.meter, err);
    meter_stop(&courier.meter);
    link_close(courier.link);
    return ok || error_at(err, "%s", upload->source->name);
}

bool upload_announce(struct invocation *call, const char *name, const char *id, struct error *err)
{
    /* First, so that a script learns of the run whatever happens next. */
    if (!call->json)
        print_paragraph(call->out, STYLE_PLAIN, "", "%s", id);
    json_t *run;
    if (!printer_flush(call->out, err) || !api_get_head(call->api, id, &run, err))
        return error_at(err, "%s is stored as run %s", name, id);

    json_t *warnings = json_object_get(run, "warnings");
    if (call->json) {
        json_t *stored = json_pack("{s:s, s:s, s:O?}", "id", id, "url", reply_text(run, "url"),
                                   "warnings", warnings);
        print_json(call->out, stored);
        json_decref(stored);
    } else {
        prose_warnings(call->notes, name, warnings);
        print_paragraph(call->notes, STYLE_DIM, "", "Stored %s: %s", name, reply_text(run, "url"));
    }
    json_decref(run);
    return printer_flush(call->out, err);
}
