/* access: who is asking, and whether they may. It reads the access file for each request, so a
 * revoked token stops at once, and so do its sessions. Any thread. */
#ifndef GEAR_ACCESS_H
#define GEAR_ACCESS_H
#include "daemon/http/exchange.h"

/* What a route needs. The strictest is zero, so a route that forgets to say gets that. */
enum right {
    RIGHT_WRITE,
    RIGHT_READ,
    RIGHT_NONE, /* only for files that are the same in every copy of the daemon */
};

struct access;

/* `path` is borrowed until access_close. Fails unless the file is sound and has a token. */
bool access_open(const char *path, struct access **out, struct error *err);
void access_close(struct access *access); /* accepts NULL */

/* Fills in the request's visitor. The other two are a header and a cookie, or NULL. A request
 * without `access` is to a daemon with no login, where everyone may do everything. */
void access_identify(struct request *request, const char *authorization, const char *cookie);

/* False, with the reply filled, if the visitor lacks the right. */
bool access_permits(const struct request *request, enum right right, struct reply *reply);

/* Sets a reply's status and header to say that it needs a login. */
void access_challenge(struct reply *reply);

struct cookie_name {
    char text[32];
};
struct cookie_name access_cookie_name(const struct request *request);

/* These begin and end a session, and set the reply's cookie. */
bool access_log_in(const struct request *request, struct reply *reply, struct error *err);
void access_log_out(const struct request *request, struct reply *reply);

#endif
