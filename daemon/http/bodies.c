#include "daemon/http/bodies.h"

#include <errno.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "common/system.h"
#include "daemon/ingest/relay.h"
#include "daemon/report/values.h"
#include "daemon/store/room.h"

enum {
    SMALL_BYTES = 256 << 10,         /* any request may hold a body or a reply of this size */
    CHEAP_DOCUMENT_BYTES = 16 << 10, /* parsed JSON can take 80 times its size */
    COSTLY_HANDLERS = 2,
    MAX_HELD_REPLY_BYTES = 32 << 20,
};

void bodies_init(struct bodies *bodies)
{
    turnstile_init(&bodies->batches, COSTLY_HANDLERS);
    turnstile_init(&bodies->documents, COSTLY_HANDLERS);
    bodies->reply_bytes = 0;
}

void bodies_destroy(struct bodies *bodies)
{
    turnstile_destroy(&bodies->batches);
    turnstile_destroy(&bodies->documents);
}

static bool check_size(const struct route *route, uint64_t size, struct error *err)
{
    if (route->body == BODY_FILE)
        return size <= BODIES_MAX_UPLOAD_BYTES ||
               error_limit(err, "an upload can be at most %d GiB; gzip it, or record less",
                           (int)(BODIES_MAX_UPLOAD_BYTES >> 30));
    if (route->body == BODY_BATCHES)
        return size <= RELAY_MAX_BYTES ||
               error_limit(err,
                           "one request can hold at most %d MiB of batches; post fewer at once",
                           RELAY_MAX_BYTES >> 20);
    return size <= SMALL_BYTES ||
           error_limit(err, "this route takes a body of at most %d KiB", SMALL_BYTES >> 10);
}

/* A form's wrapping would be read as part of the file, and several files as one. */
static bool check_is_bare(const char *content_type, struct error *err)
{
    return !content_type || strncasecmp(content_type, "multipart/", strlen("multipart/")) != 0 ||
           !strstr(content_type, "boundary=") ||
           error_input(err, "the body is a form; send the file alone, as curl --data-binary @FILE "
                            "does");
}

bool bodies_expect(const struct route *route, struct request *request, const char *content_type,
                   uint64_t declared_bytes, struct error *err)
{
    struct store *store = request->service->store;
    return check_size(route, declared_bytes, err) &&
           (route->body != BODY_FILE ||
            (check_is_bare(content_type, err) && store_check_room(store, err) &&
             store_scratch_file(store, &request->upload_fd, err)));
}

static bool spool(int fd, const char *bytes, size_t size, struct error *err)
{
    return system_write_all(fd, bytes, size) || room_explain(errno, "write a spool file", err);
}

/* Moves the bytes to a new file. *fd is the caller's to close, even after a failure. */
static bool spill(struct store *store, struct buffer *bytes, int *fd, struct error *err)
{
    bool ok = store_scratch_file(store, fd, err) && spool(*fd, bytes->bytes, bytes->size, err);
    buffer_free(bytes);
    return ok;
}

bool bodies_keep(const struct route *route, struct request *request, const char *bytes, size_t size,
                 uint64_t total_bytes, struct error *err)
{
    struct store *store = request->service->store;
    if (!check_size(route, total_bytes, err) ||
        (route->body == BODY_FILE && !store_check_room(store, err)))
        return false;
    if (request->upload_fd < 0 && total_bytes > SMALL_BYTES &&
        !spill(store, &request->body, &request->upload_fd, err))
        return false;
    if (request->upload_fd >= 0)
        return spool(request->upload_fd, bytes, size, err);
    buffer_append(&request->body, bytes, size);
    return !request->body.failed || error_memory(err);
}

static bool read_back(struct request *request, struct error *err)
{
    char piece[16 << 10];
    for (ssize_t size;
         (size = pread(request->upload_fd, piece, sizeof piece, (off_t)request->body.size)) != 0;) {
        if (size < 0)
            return error_set(err, "cannot read a spool file: %s", strerror(errno));
        buffer_append(&request->body, piece, (size_t)size);
        if (request->body.failed)
            return error_memory(err);
    }
    return true;
}

bool bodies_handle(struct bodies *bodies, const struct route *route, struct request *request,
                   struct reply *reply, struct error *err)
{
    bool spilled = route->body == BODY_BATCHES && request->upload_fd >= 0;
    bool costly = route->body == BODY_SMALL && request->body.size > CHEAP_DOCUMENT_BYTES;
    struct turnstile *turnstile = spilled ? &bodies->batches : costly ? &bodies->documents : NULL;
    if (turnstile)
        turnstile_enter(turnstile);
    bool ok = (!spilled || read_back(request, err)) && route->handle(request, reply, err);
    bodies_drop(request);
    if (turnstile)
        turnstile_leave(turnstile);
    return ok;
}

void bodies_drop(struct request *request)
{
    if (request->upload_fd >= 0)
        close(request->upload_fd);
    request->upload_fd = -1;
    buffer_free(&request->body);
}

static bool print_json(struct reply *reply)
{
    struct buffer *text = &reply->made;
    buffer_free(text);
    value_print(reply->json, text);
    if (reply->members.size > 0 && !text->failed) {
        text->bytes[text->size - 1] = ',';
        buffer_append(text, reply->members.bytes, reply->members.size);
        buffer_append(text, "}", 1);
    }
    buffer_append(text, "\n", 1);
    json_decref(reply->json);
    reply->json = NULL;
    buffer_free(&reply->members);
    reply->bytes = text->bytes;
    reply->size = text->size;
    reply->content_type = "application/json";
    return !text->failed;
}

static bool stays_in_memory(struct bodies *bodies, struct reply *reply)
{
    size_t size = reply->made.size > SMALL_BYTES ? reply->made.size : 0;
    if (size > 0 && atomic_fetch_add(&bodies->reply_bytes, size) + size > MAX_HELD_REPLY_BYTES) {
        bodies->reply_bytes -= size;
        return false;
    }
    reply->held_bytes = size;
    return true;
}

bool bodies_hold_reply(struct bodies *bodies, const struct request *request, struct reply *reply)
{
    struct error err;
    if (reply->json && !print_json(reply))
        return false;
    if (stays_in_memory(bodies, reply) ||
        spill(request->service->store, &reply->made, &reply->fd, &err))
        return true;
    if (reply->fd >= 0)
        close(reply->fd);
    reply->fd = -1;
    reply_failure(reply, &err);
    return reply->json && print_json(reply);
}

void bodies_release_reply(struct bodies *bodies, struct reply *reply)
{
    bodies->reply_bytes -= reply->held_bytes;
    buffer_free(&reply->made);
}
