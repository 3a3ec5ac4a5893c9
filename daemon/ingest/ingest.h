/* ingest: the ZeroMQ door. One thread receives batches, has them stored, and replies. */
#ifndef GEAR_INGEST_H
#define GEAR_INGEST_H
#include "common/link.h"
#include "daemon/service/service.h"

/* The same socket from inside this process. Only here may a frame come before a batch: the origin
 * of the web page that sent it. */
#define INGEST_INNER_ENDPOINT "inproc://ingest"

struct ingest;
struct ingest_options {
    struct service *service; /* borrowed until ingest_close */
    const char *endpoint;    /* tcp:// on loopback, or ipc:// */
    int64_t client_timeout_ns;
};

bool ingest_open(const struct ingest_options *options, struct ingest **out, struct error *err);
void ingest_close(struct ingest *ingest); /* close its links first; accepts NULL */

const char *ingest_endpoint(const struct ingest *ingest); /* with the port that was picked */

void *ingest_context(const struct ingest *ingest); /* ZeroMQ's, for the inner endpoint */

/* A link to the same socket from inside this process, for uploads. Any thread. */
bool ingest_link(struct ingest *ingest, struct link **out, struct error *err);

#endif
