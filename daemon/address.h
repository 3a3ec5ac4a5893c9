/* address: the places that the daemon may listen on. */
#ifndef GEAR_ADDRESS_H
#define GEAR_ADDRESS_H
#include <sys/socket.h>

#include "common/error.h"

struct address {
    char host[48]; /* numeric, with IPv6 in brackets, as in a URL */
    unsigned port; /* 0 picks a free one */
    bool loopback;
    bool wildcard; /* every address of this machine */
    struct sockaddr_storage socket;
    socklen_t socket_size;
};

/* Reads HOST:PORT, where either may be `*`. Unless the door is `guarded` by an access file, the
 * host must be loopback. */
bool address_parse(const char *text, bool guarded, struct address *out, struct error *err);

/* For a Host header: true for localhost or a loopback number, with or without a port. */
bool address_is_loopback(const char *authority);

/* Likewise, for localhost or any number. */
bool address_is_numeric(const char *authority);

#endif
