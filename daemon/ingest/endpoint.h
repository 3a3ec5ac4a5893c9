/* endpoint: binds a ZeroMQ socket only where that is safe. */
#ifndef GEAR_ENDPOINT_H
#define GEAR_ENDPOINT_H
#include <stddef.h>

#include "common/buffer.h"

/* Fills `bound` with where it listens. Only a `guarded` socket may leave loopback. */
bool endpoint_bind(void *socket, const char *endpoint, bool guarded, char *bound, size_t capacity,
                   struct error *err);

/* Appends `bound`. If that is every address, which no client can connect to, the name in `host`,
 * a Host header, takes its place. */
void endpoint_advertise(const char *bound, const char *host, struct buffer *out);

#endif
