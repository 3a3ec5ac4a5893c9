#include "daemon/address.h"

#include <arpa/inet.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    LOOPBACK_NETWORK = 127,
    MAX_PORT = 65535,
};

static const char *find_port_colon(const char *text)
{
    const char *colon = strrchr(text, ':');
    return colon && !strchr(colon, ']') ? colon : NULL;
}

static bool parse_port(const char *text, unsigned *out)
{
    size_t digits = strspn(text, "0123456789");
    *out = (unsigned)strtoul(text, NULL, 10);
    return digits > 0 && digits <= 5 && !text[digits] && *out <= MAX_PORT;
}

static bool parse_six(struct address *out)
{
    char bare[sizeof out->host];
    size_t size = strlen(out->host);
    if (size < 2 || out->host[size - 1] != ']')
        return false;
    snprintf(bare, sizeof bare, "%.*s", (int)size - 2, out->host + 1);
    struct sockaddr_in6 six = {.sin6_family = AF_INET6, .sin6_port = htons((uint16_t)out->port)};
    if (inet_pton(AF_INET6, bare, &six.sin6_addr) != 1)
        return false;
    memcpy(&out->socket, &six, out->socket_size = sizeof six);
    out->loopback = IN6_IS_ADDR_LOOPBACK(&six.sin6_addr);
    out->wildcard = IN6_IS_ADDR_UNSPECIFIED(&six.sin6_addr);
    return true;
}

static bool parse_four(struct address *out)
{
    struct sockaddr_in four = {.sin_family = AF_INET, .sin_port = htons((uint16_t)out->port)};
    if (inet_pton(AF_INET, out->host, &four.sin_addr) != 1)
        return false;
    memcpy(&out->socket, &four, out->socket_size = sizeof four);
    out->loopback = ntohl(four.sin_addr.s_addr) >> 24 == LOOPBACK_NETWORK;
    out->wildcard = four.sin_addr.s_addr == 0;
    return true;
}

static bool parse_host(const char *host, size_t size, struct address *out)
{
    if (size >= sizeof out->host)
        return false;
    snprintf(out->host, sizeof out->host, "%.*s", (int)size, host);
    if (strcasecmp(out->host, "localhost") == 0)
        snprintf(out->host, sizeof out->host, "127.0.0.1");
    else if (strcmp(out->host, "*") == 0)
        snprintf(out->host, sizeof out->host, "0.0.0.0");
    return out->host[0] == '[' ? parse_six(out) : parse_four(out);
}

bool address_parse(const char *text, bool guarded, struct address *out, struct error *err)
{
    *out = (struct address){0};
    const char *colon = find_port_colon(text);
    if (!colon || (strcmp(colon + 1, "*") != 0 && !parse_port(colon + 1, &out->port)))
        return error_input(err, "\"%.80s\" is not HOST:PORT, such as 127.0.0.1:4327", text);
    bool numeric = parse_host(text, (size_t)(colon - text), out);
    if (!guarded && !out->loopback)
        return error_input(err,
                           "%.80s is not a loopback address, so others could read and delete runs; "
                           "use 127.0.0.1, or add --access FILE, a file that `samegear token "
                           "create` makes",
                           text);
    return numeric || error_input(err,
                                  "%.80s does not start with a numeric address; use one of this "
                                  "machine's, or 0.0.0.0 for all of them",
                                  text);
}

static bool parse_authority(const char *authority, struct address *out)
{
    *out = (struct address){0};
    const char *colon = find_port_colon(authority);
    size_t size = colon ? (size_t)(colon - authority) : strlen(authority);
    return (!colon || parse_port(colon + 1, &out->port)) && parse_host(authority, size, out);
}

bool address_is_loopback(const char *authority)
{
    struct address address;
    return parse_authority(authority, &address) && address.loopback;
}

bool address_is_numeric(const char *authority)
{
    struct address address;
    return authority[0] != '*' && parse_authority(authority, &address);
}
