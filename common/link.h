/* link: carries one writer's batches to the daemon, and keeps each until it is on disk there.
 * It resends after a restart, and pings when idle. Use from one thread at a time. */
#ifndef GEAR_LINK_H
#define GEAR_LINK_H
#include <stddef.h>
#include <stdint.h>

#include "common/error.h"

struct link;
struct link_options {
    const char *endpoint; /* required; may name the daemon's key (see curve.h) */
    const char *key;      /* this client's secret; NULL takes the environment's */
    void *context;        /* a ZeroMQ context to share, as inproc needs; NULL makes one */
    size_t window_bytes;  /* unacknowledged bytes at which link_is_full; 0 selects 4 MiB */
    int patience_ms;      /* how long link_push and link_drain bear silence; 0 selects 30 s */
};

/* Succeeds whether or not a daemon is there. The options' texts are borrowed during the call. */
bool link_open(const struct link_options *options, struct link **out, struct error *err);
void link_close(struct link *link); /* at once, dropping what is pending; accepts NULL */

/* Copies a batch into the queue, even a full one, and never waits. link_poll sends it. */
bool link_queue(struct link *link, const uint8_t *batch, size_t size, struct error *err);

/* Sends what it can, then waits up to `timeout_ms` for replies. Call it at least once a second.
 * It fails for good when the daemon refuses the client or a batch, or no longer has the run; an
 * import also fails when the daemon cannot write. An absent daemon is no failure. */
bool link_poll(struct link *link, int timeout_ms, struct error *err);

bool link_is_full(const struct link *link);
bool link_is_connected(const struct link *link);
size_t link_pending(const struct link *link);        /* batches not yet acknowledged */
uint32_t link_acknowledged(const struct link *link); /* the last sequence that is on disk */

/* Why the daemon cannot write just now, in its own words, or else "". */
struct link_delay {
    char text[160];
};
struct link_delay link_delay(const struct link *link);

/* For a sender that will not wait for a daemon to be started. link_seek_daemon tries to connect
 * now, and link_is_absent turns true once link_poll finds that this or a later attempt failed. */
void link_seek_daemon(struct link *link);
bool link_is_absent(const struct link *link);

/* For senders that may wait: link_queue once there is room, and wait until nothing is pending. */
bool link_push(struct link *link, const uint8_t *batch, size_t size, struct error *err);
bool link_drain(struct link *link, struct error *err);

#endif
