/* transport: where a writer's batches go: to the daemon, or into a file. Use from one thread at a
 * time. Every failure is for good. Only transport_zmq.c needs libzmq, and transport_no_zmq.c can
 * take its place. */
#ifndef GEAR_TRANSPORT_H
#define GEAR_TRANSPORT_H
#include <stddef.h>
#include <stdint.h>

#include "common/error.h"
#include "common/link.h"

enum {
    TRANSPORT_ENDPOINT_BYTES = 2048,
};

struct transport_state {
    uint32_t stored; /* the sequence of the last batch that is safe */
    bool connected;
    bool full;   /* it still takes batches, but should not be given more */
    bool absent; /* after `hurry`: nobody is there, so waiting is of no use */
    struct link_delay delay;
};

struct transport {
    void *self;
    bool (*send)(void *self, const uint8_t *batch, size_t size, struct error *err);
    /* Gets on with what was sent, without waiting, and gives the state even if it fails. */
    bool (*poll)(void *self, struct transport_state *out, struct error *err);
    /* Says that the run is ending. May be NULL. */
    void (*hurry)(void *self);
    void (*close)(void *self);
};

/* Where a run goes when nobody says: to the daemon, or without libzmq to a file of its own. */
void transport_default_endpoint(const char *run_id, char out[TRANSPORT_ENDPOINT_BYTES]);

/* Keeps up to about `window_bytes` while the daemon is slow or away. `key` may be NULL. */
bool transport_open_zmq(const char *endpoint, const char *key, size_t window_bytes,
                        struct transport *out, struct error *err);

/* Creates the file, or adds to the batches in it. Several writers may do so at once. */
bool transport_open_file(const char *path, struct transport *out, struct error *err);

#endif
