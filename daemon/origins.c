#include "daemon/origins.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "daemon/address.h"

#define DIGITS "0123456789"
#define NAME_BYTES "abcdefghijklmnopqrstuvwxyz" DIGITS "-._"

static const char *after(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static bool ends_with(const char *text, size_t size, const char *ending)
{
    size_t tail = strlen(ending);
    return size >= tail && memcmp(text + size - tail, ending, tail) == 0;
}

static const char *skip_host(const char *host)
{
    if (*host == '[')
        return after(host + 1 + strspn(host + 1, DIGITS "abcdef:."), "]");
    size_t size = strspn(host, NAME_BYTES);
    return size > 0 ? host + size : NULL;
}

bool origin_is_valid(const char *origin)
{
    size_t scheme = strspn(origin, NAME_BYTES "+");
    const char *host = scheme > 0 ? after(origin + scheme, "://") : NULL;
    const char *rest = host ? skip_host(host) : NULL;
    if (!rest || strlen(origin) > ORIGIN_MAX_BYTES)
        return false;
    return !*rest || (rest[0] == ':' && rest[1] && !rest[1 + strspn(rest + 1, DIGITS)]);
}

static void cut_ending(char *text, const char *ending)
{
    if (ends_with(text, strlen(text), ending))
        text[strlen(text) - strlen(ending)] = '\0';
}

bool origin_normalise(const char *text, char out[ORIGIN_MAX_BYTES + 1])
{
    snprintf(out, ORIGIN_MAX_BYTES + 1, "%s", text);
    for (char *at = out; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    cut_ending(out, "/");
    if (after(out, "http://") || after(out, "https://"))
        cut_ending(out, after(out, "http://") ? ":80" : ":443");
    return strlen(text) <= ORIGIN_MAX_BYTES && origin_is_valid(out);
}

bool origins_add(struct origins *origins, const char *text, struct error *err)
{
    if (origins->count == ORIGINS_MAX)
        return error_limit(err, "name at most %d origins", ORIGINS_MAX);
    if (!origin_normalise(text, origins->items[origins->count]))
        return error_input(err,
                           "\"%.80s\" is not the origin of one site; write it as "
                           "https://example.com or http://10.0.0.5:8080, with no path and no *",
                           text);
    origins->count++;
    return true;
}

bool hosts_add(struct origins *hosts, const char *text, struct error *err)
{
    char origin[ORIGIN_MAX_BYTES + 2];
    snprintf(origin, sizeof origin, "%s%s", strstr(text, "://") ? "" : "https://", text);
    if (origins_add(hosts, origin, err))
        return true;
    return err->kind == ERROR_INPUT &&
           error_input(err,
                       "\"%.80s\" is not the name of one host; write it as perf.example.com, with "
                       "no path and no *",
                       text);
}

static bool is_same_host(const char *origin, const char *other)
{
    const char *a = strstr(origin, "://") + strlen("://"),
               *b = strstr(other, "://") + strlen("://");
    return skip_host(a) - a == skip_host(b) - b && strncmp(a, b, (size_t)(skip_host(a) - a)) == 0;
}

bool hosts_allow(const struct origins *hosts, const char *origin)
{
    for (size_t i = 0; i < hosts->count; i++) {
        if (is_same_host(hosts->items[i], origin))
            return true;
    }
    return false;
}

/* Browsers keep every name under .localhost on this machine, without asking DNS. */
static bool is_loopback(const char *origin)
{
    const char *host = after(origin, after(origin, "https") ? "https://" : "http://");
    return host && (address_is_loopback(host) || ends_with(host, strcspn(host, ":"), ".localhost"));
}

bool origins_allow(const struct origins *origins, const char *origin)
{
    for (size_t i = 0; i < origins->count; i++) {
        if (strcmp(origins->items[i], origin) == 0)
            return true;
    }
    return origin_is_valid(origin) && is_loopback(origin);
}
