/* guard: keeps other web sites out. Any page that the user visits can make their browser send
 * requests to localhost. */
#ifndef GEAR_GUARD_H
#define GEAR_GUARD_H
#include "daemon/http/exchange.h"

/* `host` and `origin` are headers, or NULL. False, with the reply filled, if it is refused. */
bool guard_admits(const char *method, const char *host, const char *origin, struct reply *reply);

#endif
