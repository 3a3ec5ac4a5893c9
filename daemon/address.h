/* address: the places that the daemon may listen on. It has no authentication, so that is
 * loopback only. */
#ifndef GEAR_ADDRESS_H
#define GEAR_ADDRESS_H
#include <sys/socket.h>

#include "common/error.h"

struct address {
    char host[48]; /* numeric, with IPv6 in brackets, as in a URL */
    unsigned port; /* 0 picks a free one */
    struct sockaddr_storage socket;
    socklen_t socket_size;
};

/* Reads HOST:PORT, where the port may be `*`. Fails unless the host is loopback. */
bool address_parse(const char *text, struct address *out, struct error *err);

/* For a Host header: true for localhost or a loopback number, with or without a port. */
bool address_is_loopback(const char *authority);

#endif
