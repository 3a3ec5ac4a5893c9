/* endpoint: binds a ZeroMQ socket only where that is safe. */
#ifndef GEAR_ENDPOINT_H
#define GEAR_ENDPOINT_H
#include <stddef.h>

#include "common/buffer.h"

struct endpoint {
    const char *text; /* tcp:// or ipc:// */
    int passed_fd;    /* a listening socket to use instead, which ZeroMQ will close; or -1 */
    bool guarded;     /* only then may it leave loopback */
};

/* Fills `bound` with where it listens. */
bool endpoint_bind(void *socket, const struct endpoint *wanted, char *bound, size_t capacity,
                   struct error *err);

/* Appends `bound`. If that is every address, which no client can connect to, the name in `host`,
 * a Host header, takes its place. */
void endpoint_advertise(const char *bound, const char *host, struct buffer *out);

#endif
