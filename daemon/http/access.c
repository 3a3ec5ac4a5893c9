#include "daemon/http/access.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common/system.h"
#include "daemon/http/sessions.h"
#include "daemon/log.h"

#define BEARER "Bearer "

struct access {
    const char *path;
    struct sessions *sessions;
    atomic_bool unreadable; /* so that the log says it once, and not for each request */
};

static bool check_has_token(const char *path, struct error *err)
{
    struct roster roster;
    if (!roster_load(path, &roster, err))
        return false;
    bool found = false;
    for (size_t i = 0; i < roster.count; i++)
        found = found || roster.entries[i].kind != ROSTER_KEY;
    roster_free(&roster);
    return found || error_input(err,
                                "the access file %s has no token, so nobody could get in; add one "
                                "with `samegear token create`",
                                path);
}

bool access_open(const char *path, struct access **out, struct error *err)
{
    if (!check_has_token(path, err))
        return false;
    struct access *access = calloc(1, sizeof *access);
    if (!access || !(access->sessions = sessions_new())) {
        free(access);
        return error_memory(err);
    }
    access->path = path;
    *out = access;
    return true;
}

void access_close(struct access *access)
{
    if (access)
        sessions_free(access->sessions);
    free(access);
}

static enum standing look_up(struct access *access, struct visitor *visitor)
{
    struct roster roster;
    struct error err;
    bool loaded = roster_load(access->path, &roster, &err);
    if (!atomic_exchange(&access->unreadable, !loaded) && !loaded)
        log_error("letting nobody in", &err);
    const struct roster_entry *entry = roster_find_token(&roster, visitor->token.id);
    if (entry)
        visitor->token = *entry;
    roster_free(&roster);
    if (!entry)
        return loaded ? VISITOR_UNKNOWN : VISITOR_UNCHECKED;
    return visitor->token.kind == ROSTER_WRITE ? VISITOR_WRITER : VISITOR_READER;
}

void access_identify(struct request *request, const char *authorization, const char *cookie)
{
    struct access *access = request->access;
    struct visitor *visitor = &request->visitor;
    /* A browser also sends the cookie for a page on another port, or on a sibling name. */
    visitor->session = request->page ? NULL : cookie;
    visitor->bearer = authorization && strncasecmp(authorization, BEARER, strlen(BEARER)) == 0;
    if (!access) {
        visitor->standing = VISITOR_WRITER;
    } else if (visitor->bearer) {
        token_hash(authorization + strlen(BEARER), visitor->token.id);
        visitor->standing = look_up(access, visitor);
    } else if (visitor->session &&
               sessions_find(access->sessions, cookie, system_unix_ns(), visitor->token.id)) {
        visitor->standing = look_up(access, visitor);
    }
}

void access_challenge(struct reply *reply)
{
    reply->status = 401;
    reply_header(reply, "WWW-Authenticate", "Bearer realm=\"samegear\"");
}

static const char *explain_stranger(const struct request *request)
{
    if (request->visitor.standing == VISITOR_UNKNOWN)
        return "this daemon does not know that token; it is mistyped, or has been revoked";
    if (request->page)
        return "this daemon needs a token; give the overlay one as its `token` option";
    return "this daemon needs a token; set SAMEGEAR_TOKEN, or send the header "
           "\"Authorization: Bearer TOKEN\". Its owner makes one with `samegear token create`";
}

bool access_permits(const struct request *request, enum right right, struct reply *reply)
{
    enum standing standing = request->visitor.standing;
    if (right == RIGHT_NONE || standing == VISITOR_WRITER ||
        (standing == VISITOR_READER && right == RIGHT_READ))
        return true;
    if (standing == VISITOR_READER) {
        struct error err;
        error_input(&err,
                    "the token %s may only read; this needs one from `samegear token create NAME "
                    "--write`",
                    request->visitor.token.name);
        reply_error(reply, 403, "read_only", err.message);
    } else if (standing == VISITOR_UNCHECKED) {
        reply_error(reply, 503, "access_unreadable",
                    "the daemon cannot read its access file, and lets nobody in; its log says why");
    } else {
        reply_error(reply, 401, "unauthorized", explain_stranger(request));
        access_challenge(reply);
    }
    return false;
}

static bool is_secure(const struct request *request)
{
    return strncmp(request->site, "https:", strlen("https:")) == 0;
}

/* Every port of a host shares its cookies, so the name holds the port. With the prefix, browsers
 * let no other host set the cookie. */
struct cookie_name access_cookie_name(const struct request *request)
{
    const char *port = strrchr(request->site, ':') + 1;
    struct cookie_name name;
    snprintf(name.text, sizeof name.text, "%ssamegear%.5s", is_secure(request) ? "__Host-" : "",
             port[strspn(port, "0123456789")] ? "" : port);
    return name;
}

/* Lax, so that a link in a pull request opens at once. No GET changes anything. */
static void set_cookie(const struct request *request, const char *value, int life_s,
                       struct reply *reply)
{
    reply_header(reply, "Set-Cookie", "%s=%s; Path=/; Max-Age=%d; HttpOnly; SameSite=Lax%s",
                 access_cookie_name(request).text, value, life_s,
                 is_secure(request) ? "; Secure" : "");
}

bool access_log_in(const struct request *request, struct reply *reply, struct error *err)
{
    if (!request->visitor.bearer) /* or a session could renew itself for ever */
        return error_input(err, "to log in, send a token as \"Authorization: Bearer TOKEN\"");
    access_log_out(request, reply);
    struct token secret;
    if (!sessions_begin(request->access->sessions, request->visitor.token.id, system_unix_ns(),
                        &secret, err))
        return false;
    set_cookie(request, secret.text, SESSION_LIFE_S, reply);
    return true;
}

void access_log_out(const struct request *request, struct reply *reply)
{
    if (request->visitor.session)
        sessions_end(request->access->sessions, request->visitor.session);
    set_cookie(request, "", 0, reply);
}
