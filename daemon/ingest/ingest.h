/* ingest: the ZeroMQ door. One thread receives batches, has them stored, and replies. */
#ifndef GEAR_INGEST_H
#define GEAR_INGEST_H
#include "common/link.h"
#include "common/wire.h"
#include "daemon/service/service.h"

/* The same socket from inside this process. Only here may a frame come before a batch: the origin
 * of the web page that sent it. */
#define INGEST_INNER_ENDPOINT "inproc://ingest"

struct ingest;
struct ingest_options {
    struct service *service; /* borrowed until ingest_close */
    const char *endpoint;    /* tcp:// or ipc:// */
    int passed_fd;           /* a listening socket to use instead, or -1 */
    const char *access;      /* the access file, likewise borrowed; NULL allows loopback only */
    const char *db;          /* with an access file, the daemon's key is kept in DB.key */
    int64_t client_timeout_ns;
};

bool ingest_open(const struct ingest_options *options, struct ingest **out, struct error *err);
void ingest_close(struct ingest *ingest); /* close its links first; accepts NULL */

/* Whether its thread still comes round, which takes a turn at the database. For one thread only. It
 * may take two seconds. */
bool ingest_is_alive(struct ingest *ingest, struct error *err);

/* Appends the endpoint for a client that reached the HTTP port with this Host header. */
void ingest_endpoint(const struct ingest *ingest, const char *host, struct buffer *out);
const char *ingest_public_key(const struct ingest *ingest); /* NULL without an access file */

enum {
    INGEST_STATUS_COUNT = WIRE_TOO_MUCH + 1,
};

/* Since the start. Uploads and pages count too. */
struct ingest_counts {
    uint64_t replies[INGEST_STATUS_COUNT]; /* by enum wire_status */
    uint64_t bytes, commits;
    uint64_t busy_ns;   /* spent storing, or waiting for the database */
    uint64_t strangers; /* handshakes with a key that is not listed */
};

struct ingest_counts ingest_counts(const struct ingest *ingest);

void *ingest_context(const struct ingest *ingest); /* ZeroMQ's, for the inner endpoint */

/* A link to the same socket from inside this process, for uploads. Any thread. */
bool ingest_link(struct ingest *ingest, struct link **out, struct error *err);

#endif
