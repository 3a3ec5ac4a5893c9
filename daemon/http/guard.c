#include "daemon/http/guard.h"

#include <string.h>
#include <strings.h>

#include "daemon/address.h"
#include "daemon/http/routes.h"

/* A site can point its own name at our address, but cannot make the browser send our name. */
static bool check_host(const struct guard *guard, const struct request *request, struct error *err)
{
    const char *host = request->host;
    if (address_is_loopback(host) ||
        (request->access && (address_is_numeric(host) || hosts_allow(guard->hosts, request->site))))
        return true;
    return error_input(err, "the Host header is \"%.80s\"; reach the daemon %s", host,
                       request->access ? "by its address, or start it with --allow-host NAME"
                                       : "as localhost or 127.0.0.1");
}

/* Anyone may claim the scheme, but it changes only the links and the cookie in their own reply. */
static bool find_site(const struct guard_headers *headers, struct request *request,
                      struct error *err)
{
    bool secure = headers->scheme && strncasecmp(headers->scheme, "https", strlen("https")) == 0;
    char given[sizeof request->site + 1];
    snprintf(given, sizeof given, "http%s://%s", secure ? "s" : "", request->host);
    return origin_normalise(given, request->site) ||
           error_input(err, "the Host header is \"%.80s\", which is not a name or an address",
                       request->host);
}

static bool check_proxy(const struct guard_headers *headers, const struct request *request,
                        struct error *err)
{
    return request->access || !headers->proxied ||
           error_input(err, "this request came through a proxy, and the daemon has no login; start "
                            "it with --access FILE");
}

static bool admits_host(const struct guard *guard, const struct guard_headers *headers,
                        struct request *request, struct reply *reply)
{
    struct error err;
    if (!request->host)
        request->host = "";
    if (find_site(headers, request, &err) && check_host(guard, request, &err) &&
        check_proxy(headers, request, &err))
        return true;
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

static void explain_foreigner(const struct guard_headers *headers, const struct request *request,
                              bool reads, struct error *err)
{
    if (request->access && origin_is_valid(headers->origin))
        error_input(err,
                    "a page from %.80s may not use the daemon at %.80s; if that page is the "
                    "dashboard, its proxy must pass on Host and set X-Forwarded-Proto",
                    headers->origin, request->site);
    else
        error_input(err,
                    "a page from %.80s may not %s here; use the dashboard itself, or a client that "
                    "is not a browser",
                    headers->origin, reads ? "read this" : "change anything");
}

bool guard_admits(const struct guard *guard, const struct guard_headers *headers,
                  struct request *request, struct reply *reply)
{
    if (!admits_host(guard, headers, request, reply))
        return false;
    const char *method = headers->method, *origin = headers->origin;
    bool reads = strcmp(method, "GET") == 0 || strcmp(method, "HEAD") == 0;
    if (!origin || strcasecmp(origin, request->site) == 0 ||
        (reads && pages_is_public(request->path)))
        return true;

    request->page = origin;
    if (routes_open_to_pages(method, request))
        return admits_page(guard->origins, method, origin, reply);
    struct error err;
    explain_foreigner(headers, request, reads, &err);
    return refuse_origin(&err, reply);
}
