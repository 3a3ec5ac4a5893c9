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

static bool parse_loopback(const char *host, size_t size, struct address *out)
{
    if (size >= sizeof out->host)
        return false;
    snprintf(out->host, sizeof out->host, "%.*s", (int)size, host);
    if (strcasecmp(out->host, "localhost") == 0)
        snprintf(out->host, sizeof out->host, "127.0.0.1");

    if (strcmp(out->host, "[::1]") == 0) {
        struct sockaddr_in6 six = {.sin6_family = AF_INET6,
                                   .sin6_port = htons((uint16_t)out->port),
                                   .sin6_addr = IN6ADDR_LOOPBACK_INIT};
        memcpy(&out->socket, &six, out->socket_size = sizeof six);
        return true;
    }
    struct sockaddr_in four = {.sin_family = AF_INET, .sin_port = htons((uint16_t)out->port)};
    bool numeric = inet_pton(AF_INET, out->host, &four.sin_addr) == 1;
    memcpy(&out->socket, &four, out->socket_size = sizeof four);
    return numeric && ntohl(four.sin_addr.s_addr) >> 24 == LOOPBACK_NETWORK;
}

bool address_parse(const char *text, struct address *out, struct error *err)
{
    *out = (struct address){0};
    const char *colon = find_port_colon(text);
    if (!colon || (strcmp(colon + 1, "*") != 0 && !parse_port(colon + 1, &out->port)))
        return error_input(err, "\"%.80s\" is not HOST:PORT, such as 127.0.0.1:4327", text);
    if (!parse_loopback(text, (size_t)(colon - text), out))
        return error_input(err,
                           "%.80s is not a loopback address, and anyone who can reach the daemon "
                           "can read and delete runs; use 127.0.0.1, with an SSH tunnel from "
                           "other machines",
                           text);
    return true;
}

bool address_is_loopback(const char *authority)
{
    struct address address = {0};
    const char *colon = find_port_colon(authority);
    size_t size = colon ? (size_t)(colon - authority) : strlen(authority);
    return (!colon || parse_port(colon + 1, &address.port)) &&
           parse_loopback(authority, size, &address);
}
