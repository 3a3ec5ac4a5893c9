#include "daemon/listener.h"

#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/un.h>
#include <unistd.h>

#include "daemon/address.h"

enum {
    LOOKS = 100,
    LOOK_EVERY_MS = 10,
};

/* We bind the socket ourselves, since libmicrohttpd would not say why it could not. */
bool listener_open(const char *place, bool guarded, int *out, struct error *err)
{
    struct address address;
    if (!address_parse(place, guarded, &address, err))
        return error_at(err, "--http");
    const int on = 1;
    int fd = socket(address.socket.ss_family, SOCK_STREAM, 0);
    if (fd < 0 || fcntl(fd, F_SETFD, FD_CLOEXEC) != 0 ||
        setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
        bind(fd, (struct sockaddr *)&address.socket, address.socket_size) != 0 ||
        listen(fd, SOMAXCONN) != 0) {
        error_set(err, "cannot listen on %s:%u: %s; name another port with --http", address.host,
                  address.port,
                  errno == EADDRINUSE ? "it is in use, perhaps by another samegeard"
                                      : strerror(errno));
        if (fd >= 0)
            close(fd);
        return false;
    }
    *out = fd;
    return true;
}

static int socket_option(int fd, int name)
{
    int value = 0;
    socklen_t size = sizeof value;
    return getsockopt(fd, SOL_SOCKET, name, &value, &size) == 0 ? value : 0;
}

bool listener_adopt(int fd, struct error *err)
{
    if (socket_option(fd, SO_TYPE) != SOCK_STREAM || !socket_option(fd, SO_ACCEPTCONN))
        return error_input(err, "it is not a listening stream socket; use ListenStream=, and leave "
                                "Accept= off");
    return (fcntl(fd, F_SETFD, FD_CLOEXEC) == 0 &&
            fcntl(fd, F_SETFL, fcntl(fd, F_GETFL) | O_NONBLOCK) == 0) ||
           error_set(err, "%s", strerror(errno));
}

static void name_unix(const struct sockaddr_un *place, socklen_t size, struct listener_name *out)
{
    int path_size = (int)size - (int)offsetof(struct sockaddr_un, sun_path);
    bool is_abstract = place->sun_path[0] == '\0';
    snprintf(out->text, sizeof out->text, "%s%.*s", is_abstract ? "@" : "", path_size - is_abstract,
             place->sun_path + is_abstract);
}

bool listener_name(int fd, struct listener_name *out, struct error *err)
{
    union {
        struct sockaddr any;
        struct sockaddr_un local;
        struct sockaddr_storage room;
    } place = {0};
    socklen_t size = sizeof place;
    char host[64], port[8];
    if (getsockname(fd, &place.any, &size) != 0)
        return error_set(err, "cannot read a socket's address: %s", strerror(errno));
    out->is_unix = place.any.sa_family == AF_UNIX;
    if (out->is_unix)
        name_unix(&place.local, size, out);
    else if (getnameinfo(&place.any, size, host, sizeof host, port, sizeof port,
                         NI_NUMERICHOST | NI_NUMERICSERV) == 0)
        snprintf(out->text, sizeof out->text, strchr(host, ':') ? "[%s]:%s" : "%s:%s", host, port);
    else
        return error_input(err, "it is neither a TCP nor a Unix socket");
    return true;
}

/* It makes no connection itself: a firewall or a full house could refuse that to a sound daemon. */
bool listener_is_served(int fd)
{
    for (int look = 0; look < LOOKS; look++) {
        if (poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, 0) == 0)
            return true;
        poll(NULL, 0, LOOK_EVERY_MS);
    }
    return false;
}
