#include "clients/cli/browser/devtools.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "clients/cli/interrupt.h"
#include "clients/cli/reply.h"
#include "common/system.h"
#include "common/units.h"

enum {
    POLL_MS = 50,
    READ_BYTES = 64 << 10,
};

void devtools_free(struct devtools *devtools)
{
    buffer_free(&devtools->inbox);
    buffer_free(&devtools->outbox);
}

static int append_json(const char *bytes, size_t size, void *outbox)
{
    buffer_append(outbox, bytes, size);
    return 0;
}

void devtools_send(struct devtools *devtools, const char *session, const char *method,
                   json_t *params)
{
    json_t *command = json_pack("{s:I, s:s, s:s*, s:o*}", "id", ++devtools->last_id, "method",
                                method, "sessionId", *session ? session : NULL, "params", params);
    if (!command || json_dump_callback(command, append_json, &devtools->outbox, JSON_COMPACT) != 0)
        devtools->outbox.failed = true;
    buffer_append(&devtools->outbox, "", 1);
    json_decref(command);
}

static bool fail_as_gone(struct devtools *devtools, struct error *err)
{
    if (devtools->heard)
        return error_set(err, "the browser crashed, or was quit; to end a recording, close its "
                              "window or press Ctrl-C");
    const char *words = chrome_last_words(devtools->chrome);
    return error_set(err, "the browser did not start%s%.500s; %s", *words ? ": " : "", words,
                     strstr(words, "X server") ? "without a display, add --headless"
                                               : "check that it is Chrome or Chromium, and runs");
}

/* A session that ends answers nothing more. */
static bool ends_wait(const struct devtools *devtools, const struct devtools_event *event)
{
    const char *session = devtools->awaited_session;
    return session && !devtools->reply && strcmp(event->method, "Target.detachedFromTarget") == 0 &&
           reply_says(event->params, "sessionId", session);
}

static bool dispatch(struct devtools *devtools, json_t *message, struct error *err)
{
    const struct devtools_event event = {reply_text(message, "method"),
                                         reply_text(message, "sessionId"),
                                         json_object_get(message, "params")};
    const json_t *id = json_object_get(message, "id");
    if (id && json_integer_value(id) == devtools->awaited_id && !devtools->reply)
        devtools->reply = json_incref(message);
    else if (ends_wait(devtools, &event))
        devtools->reply = json_pack("{s:{s:s}}", "error", "message", "the page was closed");
    return id || devtools->listener(devtools->context, &event, err);
}

/* A page can log half a surrogate pair, which jansson refuses. Such a message is passed over. */
static bool take_messages(struct devtools *devtools, size_t searched, struct error *err)
{
    struct buffer *inbox = &devtools->inbox;
    const char *start = inbox->bytes, *limit = start + inbox->size, *end;
    bool ok = true;
    for (const char *at = start + searched; ok && (end = memchr(at, 0, (size_t)(limit - at)));
         start = at = end + 1) {
        json_t *message = json_loadb(start, (size_t)(end - start), JSON_ALLOW_NUL, NULL);
        devtools->heard = devtools->heard || message;
        ok = !message || dispatch(devtools, message, err);
        json_decref(message);
    }
    inbox->size = (size_t)(limit - start);
    if (start != inbox->bytes)
        memmove(inbox->bytes, start, inbox->size + 1);
    return ok &&
           (inbox->size <= DEVTOOLS_MAX_MESSAGE_BYTES ||
            error_limit(err, "the page sent a message of over %d MiB; log less to its console",
                        DEVTOOLS_MAX_MESSAGE_BYTES >> 20));
}

static bool receive(struct devtools *devtools, int fd, struct error *err)
{
    size_t searched = devtools->inbox.size;
    char *room = buffer_reserve(&devtools->inbox, READ_BYTES);
    if (!room)
        return error_memory(err);
    ssize_t got = read(fd, room, READ_BYTES);
    if (got <= 0)
        return (got < 0 && errno == EINTR) || fail_as_gone(devtools, err);
    buffer_grew(&devtools->inbox, (size_t)got);
    return take_messages(devtools, searched, err);
}

/* Never blocks, so that a browser which hangs cannot take us with it. */
static bool transmit(struct devtools *devtools, int fd, struct error *err)
{
    struct buffer *outbox = &devtools->outbox;
    fcntl(fd, F_SETFL, O_NONBLOCK);
    ssize_t put =
        write(fd, outbox->bytes + devtools->sent_bytes, outbox->size - devtools->sent_bytes);
    if (put < 0)
        return errno == EINTR || errno == EAGAIN || fail_as_gone(devtools, err);
    devtools->sent_bytes += (size_t)put;
    if (devtools->sent_bytes == outbox->size) {
        buffer_clear(outbox);
        devtools->sent_bytes = 0;
    }
    return true;
}

bool devtools_poll(struct devtools *devtools, struct error *err)
{
    const int *pipes = devtools->chrome->child.pipes;
    struct pollfd items[] = {
        {.fd = pipes[CHILD_SIDE_OUT], .events = POLLIN},
        {.fd = devtools->outbox.size ? pipes[CHILD_SIDE_IN] : -1, .events = POLLOUT},
        {.fd = devtools->log_ended ? -1 : pipes[STDERR_FILENO], .events = POLLIN},
    };
    if (devtools->outbox.failed)
        return error_memory(err);
    if (poll(items, COUNT_OF(items), POLL_MS) <= 0)
        return true;
    if (items[2].revents)
        devtools->log_ended = !chrome_read_log(devtools->chrome);
    return (!items[0].revents || receive(devtools, items[0].fd, err)) &&
           (!items[1].revents || transmit(devtools, items[1].fd, err));
}

static bool await_reply(struct devtools *devtools, const char *method, struct error *err)
{
    int64_t deadline_ns = system_monotonic_ns() + DEVTOOLS_PATIENCE_S * NS_PER_S;
    while (!devtools->reply) {
        if (!interrupt_check(err) || !devtools_poll(devtools, err))
            return false;
        if (!devtools->reply && system_monotonic_ns() > deadline_ns)
            return error_set(err, "the browser or the page hangs: %s got no answer in %d s", method,
                             DEVTOOLS_PATIENCE_S);
    }
    const json_t *refusal = json_object_get(devtools->reply, "error");
    return !refusal || error_of(err, ERROR_NOT_FOUND, "the browser refused %s: %.300s", method,
                                reply_text(refusal, "message"));
}

bool devtools_call(struct devtools *devtools, const char *session, const char *method,
                   json_t *params, json_t **out, struct error *err)
{
    devtools_send(devtools, session, method, params);
    devtools->awaited_id = devtools->last_id;
    devtools->awaited_session = session;
    bool ok = await_reply(devtools, method, err);
    if (ok && out)
        *out = json_incref(json_object_get(devtools->reply, "result"));
    json_decref(devtools->reply);
    devtools->reply = NULL;
    devtools->awaited_id = 0;
    devtools->awaited_session = NULL;
    return ok;
}
