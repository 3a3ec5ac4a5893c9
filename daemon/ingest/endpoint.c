#include "daemon/ingest/endpoint.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>
#include <zmq.h>

#include "common/wire.h"
#include "daemon/address.h"
#include "daemon/listener.h"

static bool bind_to(void *socket, const char *endpoint, struct error *err)
{
    if (zmq_bind(socket, endpoint) == 0)
        return true;
    return error_set(err, "cannot listen on %s: %s; name another endpoint with --zmq", endpoint,
                     errno == EADDRINUSE ? "it is in use, perhaps by another samegeard"
                                         : zmq_strerror(errno));
}

static bool bind_tcp(void *socket, const char *place, bool guarded, struct error *err)
{
    struct address address;
    if (!address_parse(place, guarded, &address, err))
        return error_at(err, "--zmq");
    char endpoint[80];
    if (address.port == 0)
        snprintf(endpoint, sizeof endpoint, "tcp://%s:*", address.host);
    else
        snprintf(endpoint, sizeof endpoint, "tcp://%s:%u", address.host, address.port);
    const int ipv6 = address.socket.ss_family == AF_INET6;
    zmq_setsockopt(socket, ZMQ_IPV6, &ipv6, sizeof ipv6);
    return bind_to(socket, endpoint, err);
}

static bool is_answered(const char *path)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
    int fd = socket(AF_UNIX, SOCK_STREAM, 0);
    bool answered = fd >= 0 && connect(fd, (struct sockaddr *)&address, sizeof address) == 0;
    if (fd >= 0)
        close(fd);
    return answered;
}

/* ZeroMQ removes whatever is at an ipc path, be it a user's file or another daemon's socket. */
static bool check_path_is_free(const char *path, struct error *err)
{
    struct stat status;
    if (lstat(path, &status) != 0 || (S_ISSOCK(status.st_mode) && !is_answered(path)))
        return true;
    return error_input(err, "--zmq: %s is in use; name another path", path);
}

/* Clients are told the endpoint, and they run in other folders. "@" opens a name with no file. */
static bool bind_ipc(void *socket, const char *path, struct error *err)
{
    char folder[PATH_MAX] = "", endpoint[2 * PATH_MAX];
    if (!strchr("/@*", *path) && !getcwd(folder, sizeof folder))
        return error_set(err, "--zmq: cannot find this folder: %s", strerror(errno));
    snprintf(endpoint, sizeof endpoint, "ipc://%s%s%s", folder, *folder ? "/" : "", path);
    return check_path_is_free(path, err) && bind_to(socket, endpoint, err);
}

static bool bind_passed(void *socket, int fd, bool guarded, struct error *err)
{
    struct listener_name name;
    struct address address;
    if (!listener_name(fd, &name, err) ||
        (!name.is_unix && !address_parse(name.text, guarded, &address, err)))
        return error_at(err, "the socket for ZeroMQ");
    char endpoint[sizeof "tcp://" + sizeof name.text];
    snprintf(endpoint, sizeof endpoint, "%s://%s", name.is_unix ? "ipc" : "tcp", name.text);
    zmq_setsockopt(socket, ZMQ_USE_FD, &fd, sizeof fd);
    return bind_to(socket, endpoint, err);
}

bool endpoint_bind(void *socket, const struct endpoint *wanted, char *bound, size_t capacity,
                   struct error *err)
{
    const char *endpoint = wanted->text;
    const size_t scheme = strlen("tcp://");
    bool ok;
    if (wanted->passed_fd >= 0)
        ok = bind_passed(socket, wanted->passed_fd, wanted->guarded, err);
    else if (strncmp(endpoint, "tcp://", scheme) == 0)
        ok = bind_tcp(socket, endpoint + scheme, wanted->guarded, err);
    else if (strncmp(endpoint, "ipc://", scheme) == 0)
        ok = bind_ipc(socket, endpoint + scheme, err);
    else
        ok = error_input(err, "--zmq is \"%.80s\"; write it like %s or ipc:///path", endpoint,
                         WIRE_DEFAULT_ENDPOINT);
    return ok && (zmq_getsockopt(socket, ZMQ_LAST_ENDPOINT, bound, &capacity) == 0 ||
                  error_set(err, "cannot read the bound endpoint: %s", zmq_strerror(errno)));
}

static bool opens_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

void endpoint_advertise(const char *bound, const char *host, struct buffer *out)
{
    if (!opens_with(bound, "tcp://0.0.0.0:") && !opens_with(bound, "tcp://[::]:")) {
        buffer_print(out, "%s", bound);
        return;
    }
    size_t name_size = *host == '[' ? strcspn(host, "]") + 1 : strcspn(host, ":");
    buffer_print(out, "tcp://%.*s%s", (int)name_size, host, strrchr(bound, ':'));
}
