#include "daemon/http/guard.h"

#include <string.h>
#include <strings.h>

#include "daemon/address.h"

static bool is_own_origin(const char *origin, const char *host)
{
    const size_t scheme = strlen("http://");
    return strncmp(origin, "http://", scheme) == 0 && strcasecmp(origin + scheme, host) == 0;
}

bool guard_admits(const char *method, const char *host, const char *origin, struct reply *reply)
{
    struct error err;
    /* A site can point its own name at 127.0.0.1, but cannot make the browser send ours. */
    if (!host || !address_is_loopback(host)) {
        error_input(&err,
                    "the Host header is \"%.80s\"; reach the daemon as localhost or 127.0.0.1",
                    host ? host : "");
        reply_error(reply, 403, "forbidden_host", err.message);
        return false;
    }
    bool reads = strcmp(method, "GET") == 0 || strcmp(method, "HEAD") == 0;
    if (!reads && origin && !is_own_origin(origin, host)) {
        error_input(&err,
                    "a page from %.80s may not change anything here; use the dashboard itself, "
                    "or a client that is not a browser",
                    origin);
        reply_error(reply, 403, "forbidden_origin", err.message);
        return false;
    }
    return true;
}
