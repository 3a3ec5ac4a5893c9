/* guard: decides by which names the daemon may be reached, and what other web sites may do. Any
 * page that the user visits can make their browser send requests to it. */
#ifndef GEAR_GUARD_H
#define GEAR_GUARD_H
#include "daemon/http/exchange.h"
#include "daemon/origins.h"

struct guard {
    const struct origins *origins; /* --allow-origin */
    const struct origins *hosts;   /* --allow-host */
};

/* Each header may be NULL. */
struct guard_headers {
    const char *method;
    const char *origin;
    const char *scheme; /* X-Forwarded-Proto */
    bool proxied;       /* some header says whom a proxy is asking for */
};

/* Sets the request's `site` and `page`, and who may read the reply. False, with the reply filled,
 * if the request is refused, or is a preflight and so needs no more. */
bool guard_admits(const struct guard *guard, const struct guard_headers *headers,
                  struct request *request, struct reply *reply);

#endif
