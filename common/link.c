#include "common/link.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zmq.h>

#include "common/dial.h"
#include "common/system.h"
#include "common/units.h"
#include "common/wire.h"

#define PING_AFTER_NS NS_PER_S
#define REWIND_PAUSE_NS (500 * NS_PER_MS)
enum {
    DEFAULT_WINDOW_BYTES = 4 << 20,
    /* Whatever is on its way may sit in the daemon's memory, however large the window is. */
    MOST_IN_FLIGHT_BYTES = 4 << 20,
    DEFAULT_PATIENCE_MS = 30000,
    WAIT_STEP_MS = 100,
    MAX_REPLY_BYTES = 2048,
};

struct pending {
    struct pending *next;
    uint32_t sequence;
    uint64_t offset; /* the bytes of all earlier batches */
    size_t size;
    uint8_t bytes[];
};

struct link {
    struct dial dial;
    void *own_context;
    size_t window_bytes;
    int patience_ms;

    struct wire_header ping; /* zero until the first batch names the writer */
    struct pending *oldest, *newest, *unsent;
    size_t pending_count, pending_bytes;
    uint64_t queued_bytes;
    uint32_t acknowledged;
    struct link_delay delay;
    int64_t heard_at_ns, pinged_at_ns, rewound_at_ns;
};

bool link_open(const struct link_options *options, struct link **out, struct error *err)
{
    struct link *link = calloc(1, sizeof *link);
    if (!link)
        return error_memory(err);
    link->window_bytes = options->window_bytes ? options->window_bytes : DEFAULT_WINDOW_BYTES;
    link->patience_ms = options->patience_ms ? options->patience_ms : DEFAULT_PATIENCE_MS;
    link->own_context = options->context ? NULL : zmq_ctx_new();
    link->pinged_at_ns = system_monotonic_ns();

    void *context = options->context ? options->context : link->own_context;
    if (!dial_open(&link->dial, context, options->endpoint, options->key, err)) {
        link_close(link);
        return false;
    }
    *out = link;
    return true;
}

static void forget_through(struct link *link, uint32_t sequence)
{
    while (link->oldest && link->oldest->sequence <= sequence) {
        struct pending *batch = link->oldest;
        link->oldest = batch->next;
        if (link->unsent == batch)
            link->unsent = batch->next;
        link->acknowledged = batch->sequence;
        link->pending_count--;
        link->pending_bytes -= batch->size;
        free(batch);
    }
}

void link_close(struct link *link)
{
    if (!link)
        return;
    forget_through(link, UINT32_MAX);
    dial_close(&link->dial);
    while (link->own_context && zmq_ctx_term(link->own_context) != 0 && errno == EINTR)
        continue;
    free(link);
}

bool link_queue(struct link *link, const uint8_t *batch, size_t size, struct error *err)
{
    struct wire_header header;
    if (!wire_header_read(batch, size, &header))
        return error_set(err, "what was to be sent is not a batch");
    struct pending *pending = malloc(sizeof *pending + size);
    if (!pending)
        return error_memory(err);
    *pending =
        (struct pending){.sequence = header.sequence, .offset = link->queued_bytes, .size = size};
    memcpy(pending->bytes, batch, size);

    *(link->oldest ? &link->newest->next : &link->oldest) = pending;
    link->newest = pending;
    if (!link->unsent)
        link->unsent = pending;
    link->pending_count++;
    link->pending_bytes += size;
    link->queued_bytes += size;

    link->ping = header;
    link->ping.sequence = 0;
    link->ping.size = WIRE_HEADER_BYTES;
    return true;
}

static bool may_send(const struct link *link)
{
    return link->unsent && link->unsent->offset - link->oldest->offset < MOST_IN_FLIGHT_BYTES;
}

static void send_what_fits(struct link *link)
{
    while (may_send(link) &&
           zmq_send(link->dial.socket, link->unsent->bytes, link->unsent->size, ZMQ_DONTWAIT) >= 0)
        link->unsent = link->unsent->next;

    int64_t now_ns = system_monotonic_ns();
    if (link->ping.run && now_ns - link->heard_at_ns >= PING_AFTER_NS &&
        now_ns - link->pinged_at_ns >= PING_AFTER_NS) {
        uint8_t ping[WIRE_HEADER_BYTES];
        wire_header_write(&link->ping, ping);
        if (zmq_send(link->dial.socket, ping, sizeof ping, ZMQ_DONTWAIT) >= 0)
            link->pinged_at_ns = now_ns;
    }
}

static bool rewind_to(struct link *link, uint32_t stored, struct error *err)
{
    /* An import that only attached readings leaves no run for a late ping to find. */
    if (!link->oldest && link->ping.flags & WIRE_IMPORT)
        return true;
    if (stored < link->acknowledged)
        return error_set(err, "the daemon no longer has run %s: %s",
                         wire_id_text(link->ping.run).text,
                         link->ping.flags & WIRE_IMPORT
                             ? "it restarted during the import, so nothing was stored; try again"
                             : "it was deleted, or the daemon has another database");
    /* One gap draws this reply from every batch behind it. Going back once is enough. */
    if (link->heard_at_ns - link->rewound_at_ns >= REWIND_PAUSE_NS) {
        link->unsent = link->oldest;
        link->rewound_at_ns = link->heard_at_ns;
    }
    return true;
}

static bool take_reply(struct link *link, const struct wire_header *reply, const char *text,
                       struct error *err)
{
    link->heard_at_ns = system_monotonic_ns();
    forget_through(link, reply->sequence);
    snprintf(link->delay.text, sizeof link->delay.text, "%.*s", (int)sizeof link->delay.text - 1,
             reply->flags == WIRE_LATER ? text : "");
    switch (reply->flags) {
    case WIRE_STORED:
        return true;
    case WIRE_RESEND:
        return rewind_to(link, reply->sequence, err);
    case WIRE_LATER:
        return !(link->ping.flags & WIRE_IMPORT) || error_of(err, ERROR_BUSY, "%s", text);
    case WIRE_TOO_MUCH:
        return error_limit(err, "%s", text);
    default:
        return error_input(err, "%s", text);
    }
}

static bool take_replies(struct link *link, struct error *err)
{
    char bytes[MAX_REPLY_BYTES + 1];
    int size;
    while ((size = zmq_recv(link->dial.socket, bytes, MAX_REPLY_BYTES, ZMQ_DONTWAIT)) >= 0) {
        size_t kept = size < MAX_REPLY_BYTES ? (size_t)size : MAX_REPLY_BYTES;
        bytes[kept] = '\0';
        struct wire_header reply;
        if (wire_header_read(bytes, kept, &reply) && reply.type == WIRE_REPLY &&
            reply.writer == link->ping.writer &&
            !take_reply(link, &reply, bytes + WIRE_HEADER_BYTES, err))
            return false;
    }
    return true;
}

bool link_poll(struct link *link, int timeout_ms, struct error *err)
{
    send_what_fits(link);
    zmq_pollitem_t item = {.socket = link->dial.socket,
                           .events = may_send(link) ? ZMQ_POLLIN | ZMQ_POLLOUT : ZMQ_POLLIN};
    if (zmq_poll(&item, 1, timeout_ms) < 0 && errno != EINTR)
        return error_set(err, "the connection to the daemon failed: %s", zmq_strerror(errno));
    if (!take_replies(link, err) || !dial_check(&link->dial, err))
        return false;
    send_what_fits(link);
    return true;
}

bool link_is_full(const struct link *link)
{
    return link->pending_bytes >= link->window_bytes;
}

bool link_is_connected(const struct link *link)
{
    return dial_is_connected(&link->dial);
}

void link_seek_daemon(struct link *link)
{
    if (dial_now(&link->dial))
        link->unsent = link->oldest;
}

bool link_is_absent(const struct link *link)
{
    return link->dial.absent;
}

struct link_delay link_delay(const struct link *link)
{
    return link->delay;
}

size_t link_pending(const struct link *link)
{
    return link->pending_count;
}

uint32_t link_acknowledged(const struct link *link)
{
    return link->acknowledged;
}

static bool wait_until_below(struct link *link, size_t bytes, struct error *err)
{
    int64_t began_ns = system_monotonic_ns();
    while (link->pending_bytes >= bytes) {
        if (!link_poll(link, WAIT_STEP_MS, err))
            return false;
        int64_t since_ns = link->heard_at_ns > began_ns ? link->heard_at_ns : began_ns;
        if (system_monotonic_ns() - since_ns > link->patience_ms * NS_PER_MS)
            return error_set(err, "the daemon at %s has not answered for %d s; is it running?",
                             link->dial.endpoint, link->patience_ms / 1000);
    }
    return true;
}

bool link_push(struct link *link, const uint8_t *batch, size_t size, struct error *err)
{
    return wait_until_below(link, link->window_bytes, err) && link_queue(link, batch, size, err) &&
           link_poll(link, 0, err);
}

bool link_drain(struct link *link, struct error *err)
{
    return wait_until_below(link, 1, err);
}
