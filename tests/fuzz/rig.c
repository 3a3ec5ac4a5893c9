#include "tests/fuzz/rig.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/units.h"
#include "daemon/http/routes.h"
#include "daemon/report/values.h"

enum {
    MOST_PARAMETERS = 64,
};

void rig_require(bool condition, const char *message)
{
    if (condition)
        return;
    fprintf(stderr, "%s\n", message);
    abort();
}

void rig_open(const char *db_path, struct rig *out)
{
    struct error err = {0};
    rig_require(service_open(db_path, &out->service, &err) &&
                    intake_open(out->service, 3600 * NS_PER_S, &out->intake, &err),
                err.message);
    struct db *db = store_write(out->service->store);
    db_script(db, "COMMIT; PRAGMA synchronous = OFF; BEGIN");
    rig_require(store_commit(out->service->store, &err), err.message);
    rig_empty(out);
}

/* The copy has no room after it, so that ASan sees a read past the message. */
static void send_one(const struct rig *rig, const uint8_t *bytes, size_t size)
{
    struct receipt receipt;
    struct error err = {0};
    void *message = malloc(size);
    rig_require(message != NULL, "out of memory");
    intake_begin(rig->intake);
    intake_take(rig->intake, NULL,
                &(struct message){.bytes = memcpy(message, bytes, size), .size = size}, &receipt);
    rig_require(intake_commit(rig->intake, &receipt, 1, &err), err.message);
    rig_require(receipt.header.flags < WIRE_REFUSED || receipt.refusal.message[0],
                "a batch was refused without a reason");
    free(message);
}

void rig_send(const struct rig *rig, const uint8_t *bytes, size_t size)
{
    for (size_t part; size > 0; bytes += part, size -= part) {
        struct wire_header header;
        bool whole = wire_header_read(bytes, size, &header) && header.size >= WIRE_HEADER_BYTES &&
                     header.size <= size;
        part = whole ? header.size : size;
        send_one(rig, bytes, part);
    }
}

/* Ends `text` at the first `mark`, and gives what follows it. */
static char *cut(char *text, char mark)
{
    char *at = strchr(text, mark);
    if (!at)
        return text + strlen(text);
    *at = '\0';
    return at + 1;
}

static void read_query(char *query, struct request *request)
{
    for (char *rest; *query && request->parameter_count < MOST_PARAMETERS; query = rest) {
        rest = cut(query, '&');
        const char *value = cut(query, '=');
        request->parameters[request->parameter_count++] = (struct setting){query, value};
    }
}

static bool needs_a_door(const struct route *route)
{
    return route->body == BODY_FILE || route->body == BODY_BATCHES ||
           strstr("/api/v1/health /api/v1/session /api/v1/backup /metrics", route->pattern);
}

static void finish(struct reply *reply)
{
    struct error err = {0};
    char bytes[4096];
    for (size_t size = 1; reply->stream && size > 0;)
        rig_require(sample_stream_read(reply->stream, bytes, sizeof bytes, &size, &err),
                    err.message);
    struct buffer text = {0};
    if (reply->json)
        value_print(reply->json, &text);
    rig_require(reply->status < 500, buffer_text(&text));
    buffer_free(&text);
    if (reply->fd >= 0)
        close(reply->fd);
    sample_stream_close(reply->stream);
    json_decref(reply->json);
    buffer_free(&reply->members);
    buffer_free(&reply->made);
}

static unsigned answer(const char *method, struct request *request)
{
    struct reply reply = {.status = 200, .fd = -1};
    struct error err = {0};
    const struct route *route = routes_find(method, request, &reply);
    if (route && needs_a_door(route))
        return 0;
    if (route && !route->handle(request, &reply, &err)) {
        rig_require(err.message[0], "a request was refused without a reason");
        reply_failure(&reply, &err);
    }
    finish(&reply);
    return reply.status;
}

unsigned rig_ask(const struct rig *rig, const char *text, size_t size)
{
    struct setting parameters[MOST_PARAMETERS];
    struct request request = {.service = rig->service,
                              .visitor.standing = VISITOR_WRITER,
                              .site = "http://localhost",
                              .host = "localhost",
                              .parameters = parameters,
                              .upload_fd = -1};
    const char *newline = memchr(text, '\n', size);
    size_t line_size = newline ? (size_t)(newline - text) : size;
    if (newline)
        buffer_append(&request.body, newline + 1, size - line_size - 1);
    char *method = strndup(text, line_size);
    rig_require(method != NULL, "out of memory");
    char *path = cut(method, ' ');
    read_query(cut(path, '?'), &request);
    request.path = path;
    unsigned status = answer(method, &request);
    buffer_free(&request.body);
    free(method);
    return status;
}

void rig_empty(const struct rig *rig)
{
    struct error err = {0};
    struct store *store = rig->service->store;
    db_script(store_write(store),
              "DELETE FROM runs; DELETE FROM accepted_steps; DELETE FROM awaited");
    rig_require(store_commit(store, &err), err.message);
    int64_t left =
        db_int(store_write(store),
               "SELECT count(*) FROM (SELECT 1 FROM chunks UNION ALL SELECT 1 FROM facets"
               " UNION ALL SELECT 1 FROM device_states UNION ALL SELECT 1 FROM search)",
               NULL);
    rig_require(store_commit(store, &err), err.message);
    rig_require(left == 0, "a deleted run left something behind");
}
