#include "daemon/http/guard.h"

#include <string.h>
#include <strings.h>

#include "daemon/address.h"
#include "daemon/http/routes.h"

static bool is_own_origin(const char *origin, const char *host)
{
    const size_t scheme = strlen("http://");
    return strncmp(origin, "http://", scheme) == 0 && strcasecmp(origin + scheme, host) == 0;
}

/* A site can point its own name at 127.0.0.1, but cannot make the browser send ours. */
static bool admits_host(const char *host, struct reply *reply)
{
    if (host && address_is_loopback(host))
        return true;
    struct error err;
    error_input(&err, "the Host header is \"%.80s\"; reach the daemon as localhost or 127.0.0.1",
                host ? host : "");
    reply_error(reply, 403, "forbidden_host", err.message);
    return false;
}

static bool refuse_origin(const struct error *err, struct reply *reply)
{
    reply_error(reply, 403, "forbidden_origin", err->message);
    return false;
}

static void explain_stranger(const char *origin, struct error *err)
{
    if (origin_is_valid(origin))
        error_input(err,
                    "pages from %s may not record here; start samegeard with --allow-origin %s",
                    origin, origin);
    else
        error_input(err,
                    "this page's origin is \"%.80s\", as that of a file or a sandboxed frame, and "
                    "any site can claim that; serve the page from http://localhost",
                    origin);
}

/* Even a stranger passes the preflight and may read the reply, so that it can show why it is
 * refused. */
static bool admits_page(const struct origins *allowed, const char *method, const char *origin,
                        struct reply *reply)
{
    reply->reader = origin_is_valid(origin) ? origin : "null";
    if (strcmp(method, "OPTIONS") == 0) {
        reply->status = 204;
        reply->preflight = true;
        return false;
    }
    if (origins_allow(allowed, origin))
        return true;
    struct error err;
    explain_stranger(origin, &err);
    return refuse_origin(&err, reply);
}

bool guard_admits(const struct origins *allowed, const char *method, const char *origin,
                  struct request *request, struct reply *reply)
{
    if (!admits_host(request->host, reply))
        return false;
    bool reads = strcmp(method, "GET") == 0 || strcmp(method, "HEAD") == 0;
    if (!origin || is_own_origin(origin, request->host) ||
        (reads && pages_is_public(request->path)))
        return true;

    request->page = origin;
    if (routes_open_to_pages(method, request))
        return admits_page(allowed, method, origin, reply);
    struct error err;
    error_input(&err,
                "a page from %.80s may not %s here; use the dashboard itself, or a client that "
                "is not a browser",
                origin, reads ? "read this" : "change anything");
    return refuse_origin(&err, reply);
}
