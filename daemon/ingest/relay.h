/* relay: passes the batches that were posted over HTTP to the ZeroMQ socket. It keeps nothing: as
 * on any other connection, resending is the client's job. Any thread. */
#ifndef GEAR_RELAY_H
#define GEAR_RELAY_H
#include "common/buffer.h"
#include "daemon/ingest/ingest.h"

enum {
    RELAY_MAX_BYTES = 8 << 20,
    RELAY_MAX_MESSAGES = 1024,
};

/* `body` holds messages back to back. Appends the reply to each, once it is committed. `origin`
 * names the page that sent them, or is NULL for a program, which may do all that it could over
 * ZeroMQ. If the body cannot be cut into messages, none of it is passed on. */
bool relay_batches(struct ingest *ingest, const char *origin, const struct buffer *body,
                   struct buffer *replies, struct error *err);

#endif
