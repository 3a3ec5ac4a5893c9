/* devtools: the Chrome DevTools Protocol over a browser's pipe. Main thread only. */
#ifndef GEAR_DEVTOOLS_H
#define GEAR_DEVTOOLS_H
#include <jansson.h>
#include <stdint.h>

#include "clients/cli/browser/chrome.h"

enum {
    DEVTOOLS_MAX_MESSAGE_BYTES = 64 << 20,
    DEVTOOLS_PATIENCE_S = 60, /* for one reply */
};

struct devtools_event {
    const char *method;
    const char *session; /* "" for the browser's own */
    const json_t *params;
};

/* It may use devtools_send, but must not wait. A failure fails the wait that it came in. */
typedef bool devtools_listener(void *context, const struct devtools_event *event,
                               struct error *err);

/* Fill in the first group and leave the rest zero. */
struct devtools {
    struct chrome *chrome;
    devtools_listener *listener;
    void *context;

    struct buffer inbox, outbox;
    size_t sent_bytes; /* of the outbox */
    json_int_t last_id, awaited_id;
    const char *awaited_session;
    json_t *reply;
    bool heard, log_ended;
};

void devtools_free(struct devtools *devtools);

/* Queues a command whose reply is of no interest. `session` is "" for the browser itself. It takes
 * over `params`, which may be NULL. */
void devtools_send(struct devtools *devtools, const char *session, const char *method,
                   json_t *params);

/* Sends a command likewise, and waits for its result, which the caller owns unless `out` is NULL.
 * The error is ERROR_NOT_FOUND if the browser refuses it, or if the session ends first. */
bool devtools_call(struct devtools *devtools, const char *session, const char *method,
                   json_t *params, json_t **out, struct error *err);

/* Exchanges messages for a moment. It fails once the browser has quit. */
bool devtools_poll(struct devtools *devtools, struct error *err);

#endif
