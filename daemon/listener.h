/* listener: a listening socket, which is either ours or passed in by a service manager. */
#ifndef GEAR_LISTENER_H
#define GEAR_LISTENER_H
#include <stddef.h>

#include "common/error.h"

/* Listens on HOST:PORT, for --http. Unless it is `guarded`, that must be loopback. */
bool listener_open(const char *place, bool guarded, int *out, struct error *err);

/* Checks that `fd` is a listening stream socket, and makes it non-blocking and close-on-exec. */
bool listener_adopt(int fd, struct error *err);

struct listener_name {
    char text[128]; /* HOST:PORT, or the path of a Unix socket, or its abstract name after an @ */
    bool is_unix;
};
bool listener_name(int fd, struct listener_name *out, struct error *err);

/* Whether someone accepts its connections: true once none is waiting, which it gives a second. */
bool listener_is_served(int fd);

#endif
