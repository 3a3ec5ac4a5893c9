/* bodies: holds what requests bring and replies take away, so that the memory which waits for slow
 * clients is bounded. What is large waits in a nameless file. Any thread. */
#ifndef GEAR_BODIES_H
#define GEAR_BODIES_H
#include <stdatomic.h>

#include "daemon/http/routes.h"

#define BODIES_MAX_UPLOAD_BYTES (UINT64_C(8) << 30)

struct bodies {
    struct turnstile batches, documents; /* for handlers whose body is costly to hold or to parse */
    atomic_size_t reply_bytes;           /* in memory, until their clients have read them */
};

void bodies_init(struct bodies *bodies);
void bodies_destroy(struct bodies *bodies);

/* Refuses what the headers rule out, before any of the body is read. `content_type` may be NULL. */
bool bodies_expect(const struct route *route, struct request *request, const char *content_type,
                   uint64_t declared_bytes, struct error *err);

/* Adds a piece, which makes `total_bytes` so far. */
bool bodies_keep(const struct route *route, struct request *request, const char *bytes, size_t size,
                 uint64_t total_bytes, struct error *err);

/* Calls the route's handler with the whole body, when its turn comes, and then drops the body. */
bool bodies_handle(struct bodies *bodies, const struct route *route, struct request *request,
                   struct reply *reply, struct error *err);
void bodies_drop(struct request *request);

/* Prints the reply's JSON, and leaves it with `bytes`, `fd`, `stream` or nothing. False when out of
 * memory. Release every reply in the end, held or not. */
bool bodies_hold_reply(struct bodies *bodies, const struct request *request, struct reply *reply);
void bodies_release_reply(struct bodies *bodies, struct reply *reply);

#endif
