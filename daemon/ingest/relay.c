#include "daemon/ingest/relay.h"

#include <errno.h>
#include <string.h>
#include <zmq.h>

#include "common/batch.h"

enum {
    PATIENCE_MS = 30000,
};

struct cuts {
    uint32_t sizes[RELAY_MAX_MESSAGES];
    size_t count;
};

static bool measure_message(const char *bytes, size_t left, uint32_t *size, struct error *err)
{
    struct wire_header header;
    if (!batch_header(bytes, left, &header, err))
        return false;
    *size = header.size;
    return header.size <= left ||
           error_input(err, "it has %zu of its %u bytes; post whole messages", left, header.size);
}

static bool cut(const struct buffer *body, struct cuts *cuts, struct error *err)
{
    cuts->count = 0;
    for (size_t at = 0; at < body->size; at += cuts->sizes[cuts->count++]) {
        if (cuts->count == RELAY_MAX_MESSAGES)
            return error_limit(err, "one request can hold at most %d messages; post fewer at once",
                               RELAY_MAX_MESSAGES);
        if (!measure_message(body->bytes + at, body->size - at, &cuts->sizes[cuts->count], err))
            return error_at(err, "message %zu, at byte %zu", cuts->count + 1, at);
    }
    return true;
}

static bool fail(struct error *err)
{
    return error_of(err, ERROR_BUSY, "the store did not answer (%s); post the batches again",
                    zmq_strerror(errno));
}

/* The request's limits bound the queues, so a whole request is sent before any reply is read. */
static bool connect_to(void *socket, struct error *err)
{
    const int none = 0, patience_ms = PATIENCE_MS;
    return (zmq_setsockopt(socket, ZMQ_LINGER, &none, sizeof none) == 0 &&
            zmq_setsockopt(socket, ZMQ_SNDHWM, &none, sizeof none) == 0 &&
            zmq_setsockopt(socket, ZMQ_RCVHWM, &none, sizeof none) == 0 &&
            zmq_setsockopt(socket, ZMQ_RCVTIMEO, &patience_ms, sizeof patience_ms) == 0 &&
            zmq_connect(socket, INGEST_INNER_ENDPOINT) == 0) ||
           fail(err);
}

static bool send_all(void *socket, const char *origin, const char *bytes, const struct cuts *cuts,
                     struct error *err)
{
    for (size_t i = 0; i < cuts->count; bytes += cuts->sizes[i++]) {
        if ((origin && zmq_send(socket, origin, strlen(origin), ZMQ_SNDMORE | ZMQ_DONTWAIT) < 0) ||
            zmq_send(socket, bytes, cuts->sizes[i], ZMQ_DONTWAIT) < 0)
            return fail(err);
    }
    return true;
}

static bool receive_all(void *socket, size_t count, struct buffer *replies, struct error *err)
{
    for (size_t i = 0; i < count; i++) {
        uint8_t reply[WIRE_HEADER_BYTES + sizeof err->message];
        int size;
        do
            size = zmq_recv(socket, reply, sizeof reply, 0);
        while (size < 0 && errno == EINTR);
        if (size < 0)
            return fail(err);
        buffer_append(replies, reply, (size_t)size);
    }
    return !replies->failed || error_memory(err);
}

bool relay_batches(struct ingest *ingest, const char *origin, const struct buffer *body,
                   struct buffer *replies, struct error *err)
{
    struct cuts cuts;
    if (!cut(body, &cuts, err))
        return false;
    void *socket = zmq_socket(ingest_context(ingest), ZMQ_DEALER);
    if (!socket)
        return fail(err);
    bool ok = connect_to(socket, err) && send_all(socket, origin, body->bytes, &cuts, err) &&
              receive_all(socket, cuts.count, replies, err);
    zmq_close(socket);
    return ok;
}
