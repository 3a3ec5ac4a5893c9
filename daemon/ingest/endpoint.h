/* endpoint: binds a ZeroMQ socket only where that is safe. */
#ifndef GEAR_ENDPOINT_H
#define GEAR_ENDPOINT_H
#include <stddef.h>

#include "common/error.h"

/* Fills `bound` with the endpoint that clients should connect to. */
bool endpoint_bind(void *socket, const char *endpoint, char *bound, size_t capacity,
                   struct error *err);

#endif
