/* guard: decides what other web sites may do. Any page that the user visits can make their browser
 * send requests to localhost. */
#ifndef GEAR_GUARD_H
#define GEAR_GUARD_H
#include "daemon/http/exchange.h"
#include "daemon/origins.h"

/* `origin` is the header, or NULL. It sets the request's `page`, and who may read the reply. False,
 * with the reply filled, if the request is refused, or is a preflight and so needs no more. */
bool guard_admits(const struct origins *allowed, const char *method, const char *origin,
                  struct request *request, struct reply *reply);

#endif
