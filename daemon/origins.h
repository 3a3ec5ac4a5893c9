/* origins: which web pages may record, and by which names the daemon is known. An origin is
 * SCHEME://HOST[:PORT], as a browser sends it. */
#ifndef GEAR_ORIGINS_H
#define GEAR_ORIGINS_H
#include <stddef.h>

#include "common/error.h"

enum {
    ORIGIN_MAX_BYTES = 255,
    ORIGINS_MAX = 64,
};

/* Those named with --allow-origin, or with --allow-host. Zero is none. */
struct origins {
    char items[ORIGINS_MAX][ORIGIN_MAX_BYTES + 1];
    size_t count;
};

/* Takes it as a person writes it: in any case, with a final slash or with the default port. */
bool origin_normalise(const char *text, char out[ORIGIN_MAX_BYTES + 1]);
bool origins_add(struct origins *origins, const char *text, struct error *err);

/* In a list of hosts the scheme and the port may be left out, and never count. */
bool hosts_add(struct origins *hosts, const char *text, struct error *err);
bool hosts_allow(const struct origins *hosts, const char *origin); /* a valid one */

/* True for an Origin header that is listed, or that is on this machine's loopback. */
bool origins_allow(const struct origins *origins, const char *origin);

/* False for "null", which every sandboxed frame and file shares, and for what no browser sends. */
bool origin_is_valid(const char *origin);

#endif
