#include "daemon/http/server.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/system.h"
#include "daemon/address.h"
#include "daemon/http/bodies.h"
#include "daemon/http/guard.h"
#include "daemon/http/respond.h"
#include "daemon/http/routes.h"
#include "daemon/http/seats.h"
#include "daemon/listener.h"
#include "daemon/log.h"

enum {
    /* The body of a refused request is read up to here, or many clients would miss the answer. */
    MAX_DRAINED_BYTES = 64 << 20,
    MAX_HEADER_BYTES = 128 << 10, /* localhost's cookies are shared with every other local server */
    MAX_CONNECTIONS = 2 * SEATS_MAX_CONNECTIONS, /* with those that are being closed */
    IDLE_TIMEOUT_S = 60,
    STACK_BYTES = 1 << 20,
};

struct server {
    struct request shared; /* the members that are the same for every request */
    struct guard guard;
    struct MHD_Daemon *daemon;
    int listener_fd; /* libmicrohttpd closes it */
    struct seats seats;
    struct bodies bodies;
    struct traffic traffic;
    char url[80];
};

struct exchange {
    struct request request;
    struct reply reply;
    const struct route *route;            /* NULL once the request is refused */
    uint64_t body_bytes, most_body_bytes; /* past the most, the connection is cut */
};

static void refuse(struct exchange *exchange, const struct error *err)
{
    if (err->kind == ERROR_SYSTEM)
        log_error("answering a request", err);
    reply_failure(&exchange->reply, err);
    bodies_drop(&exchange->request);
    exchange->route = NULL;
}

static const char *header(struct MHD_Connection *connection, const char *name)
{
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

struct collector {
    struct request *request;
    struct error *err;
    bool ok;
};

static enum MHD_Result collect(void *context, enum MHD_ValueKind kind, const char *key,
                               size_t key_size, const char *value, size_t value_size)
{
    (void)kind;
    struct collector *collector = context;
    struct request *request = collector->request;
    if (key_size == 0)
        return MHD_YES;
    struct setting *parameter = ARRAY_PUSH(request->parameters, request->parameter_count);
    if (!parameter)
        collector->ok = error_memory(collector->err);
    else if (strlen(key) != key_size || (value && strlen(value) != value_size))
        collector->ok = error_input(collector->err, "the parameter %.80s holds a NUL", key);
    else
        *parameter = (struct setting){key, value ? value : ""};
    return collector->ok ? MHD_YES : MHD_NO;
}

static bool read_parameters(struct MHD_Connection *connection, struct request *request,
                            struct error *err)
{
    struct collector collector = {request, err, true};
    MHD_get_connection_values_n(connection, MHD_GET_ARGUMENT_KIND, collect, &collector);
    return collector.ok;
}

static bool is_proxied(struct MHD_Connection *connection)
{
    static const char *const SIGNS[] = {"Forwarded", "X-Forwarded-For", "X-Forwarded-Host",
                                        "X-Forwarded-Proto", "X-Real-IP"};
    for (size_t i = 0; i < COUNT_OF(SIGNS); i++) {
        if (header(connection, SIGNS[i]))
            return true;
    }
    return false;
}

static bool pass_guard(const struct server *server, struct exchange *exchange,
                       struct MHD_Connection *connection, const char *method)
{
    const struct guard_headers headers = {
        .method = method,
        .origin = header(connection, "Origin"),
        .scheme = header(connection, "X-Forwarded-Proto"),
        .proxied = is_proxied(connection),
    };
    struct request *request = &exchange->request;
    if (!guard_admits(&server->guard, &headers, request, &exchange->reply))
        return false;
    access_identify(
        request, header(connection, "Authorization"),
        MHD_lookup_connection_value(connection, MHD_COOKIE_KIND, access_cookie_name(request).text));
    return true;
}

static void admit(const struct server *server, struct exchange *exchange,
                  struct MHD_Connection *connection, const char *method, uint64_t declared_bytes)
{
    struct request *request = &exchange->request;
    struct error err;
    if (!pass_guard(server, exchange, connection, method))
        return;
    const struct route *route = NULL;
    if (read_parameters(connection, request, &err))
        route = routes_find(method, request, &exchange->reply);
    else
        refuse(exchange, &err);
    /* A stranger is told to get a token, whatever else is wrong. */
    if (!access_permits(request, route ? route->right : RIGHT_READ, &exchange->reply))
        return;
    exchange->route = route;
    if (route &&
        !bodies_expect(route, request, header(connection, "Content-Type"), declared_bytes, &err))
        refuse(exchange, &err);
}

static struct seat *seat_of(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

static enum MHD_Result answer(struct server *server, struct MHD_Connection *connection,
                              struct exchange *exchange)
{
    bool ok = bodies_hold_reply(&server->bodies, &exchange->request, &exchange->reply);
    seat_sends(seat_of(connection));
    return ok ? respond(connection, &exchange->reply) : MHD_NO;
}

static enum MHD_Result begin(struct server *server, struct MHD_Connection *connection,
                             const char *path, const char *method, void **state)
{
    if (!seat_of(connection))
        return MHD_NO;
    struct exchange *exchange = *state = malloc(sizeof *exchange);
    if (!exchange)
        return MHD_NO;
    *exchange = (struct exchange){.request = server->shared, .reply = {.status = 200, .fd = -1}};
    exchange->request.host = header(connection, "Host");
    exchange->request.idempotency_key = header(connection, "Idempotency-Key");
    exchange->request.path = path;
    server->shared.traffic->in_flight++;

    const char *length = header(connection, "Content-Length");
    uint64_t declared_bytes = length ? strtoull(length, NULL, 10) : 0;
    struct error err;
    bool seated = seat_claim(seat_of(connection), &err);
    if (seated)
        admit(server, exchange, connection, method, declared_bytes);
    else
        refuse(exchange, &err);
    exchange->most_body_bytes = MAX_DRAINED_BYTES + (exchange->route ? BODIES_MAX_UPLOAD_BYTES : 0);
    /* A reply can be queued only now, or after the whole body. */
    bool now = !seated || declared_bytes > MAX_DRAINED_BYTES || header(connection, "Expect");
    return !exchange->route && now ? answer(server, connection, exchange) : MHD_YES;
}

/* libmicrohttpd calls this for the headers, for each piece of the body, and once at the end. */
static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *version,
                                  const char *bytes, size_t *size, void **state)
{
    (void)version;
    struct server *server = context;
    struct exchange *exchange = *state;
    struct error err;
    if (!exchange)
        return begin(server, connection, path, method, state);
    if (*size > 0) {
        exchange->body_bytes += *size;
        seat_received(seat_of(connection), *size);
        if (exchange->route && !bodies_keep(exchange->route, &exchange->request, bytes, *size,
                                            exchange->body_bytes, &err))
            refuse(exchange, &err);
        *size = 0;
        return exchange->body_bytes <= exchange->most_body_bytes ? MHD_YES : MHD_NO;
    }
    seat_is_served(seat_of(connection));
    if (exchange->route && !bodies_handle(&server->bodies, exchange->route, &exchange->request,
                                          &exchange->reply, &err))
        refuse(exchange, &err);
    return answer(server, connection, exchange);
}

static void on_done(void *context, struct MHD_Connection *connection, void **state,
                    enum MHD_RequestTerminationCode why)
{
    (void)why;
    struct server *server = context;
    struct exchange *exchange = *state;
    if (!exchange)
        return;
    exchange->request.traffic->in_flight--;
    exchange->request.traffic->replies[exchange->reply.status]++;
    seat_leave(seat_of(connection));
    bodies_release_reply(&server->bodies, &exchange->reply);
    bodies_drop(&exchange->request);
    if (exchange->reply.fd >= 0)
        close(exchange->reply.fd);
    free(exchange->request.parameters);
    sample_stream_close(exchange->reply.stream);
    json_decref(exchange->reply.json);
    buffer_free(&exchange->reply.members);
    free(exchange);
    *state = NULL;
}

static void on_connection(void *context, struct MHD_Connection *connection, void **seat,
                          enum MHD_ConnectionNotificationCode what)
{
    struct server *server = context;
    if (what == MHD_CONNECTION_NOTIFY_CLOSED) {
        seat_free(*seat);
        return;
    }
    int fd = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    *seat = seat_new(&server->seats, fd);
}

static bool check_address(int fd, bool guarded, struct address *out, struct error *err)
{
    struct listener_name name;
    return listener_name(fd, &name, err) &&
           (!name.is_unix || error_input(err, "%s is a Unix socket; use HOST:PORT", name.text)) &&
           address_parse(name.text, guarded, out, err);
}

static bool start(struct server *server, const struct server_options *given, struct error *err)
{
    struct address address;
    int fd = given->passed_fd;
    if (fd < 0 && !listener_open(given->address, given->access != NULL, &fd, err))
        return false;
    if (!check_address(fd, given->access != NULL, &address, err)) {
        close(fd);
        return error_at(err, "the socket for HTTP");
    }
    server->listener_fd = fd;
    snprintf(server->url, sizeof server->url, "http://%s:%u", address.host, address.port);
    server->shared.port = address.port;

    struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, fd, NULL},
        {MHD_OPTION_CONNECTION_LIMIT, MAX_CONNECTIONS, NULL},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, MAX_HEADER_BYTES, NULL},
        {MHD_OPTION_CONNECTION_TIMEOUT, IDLE_TIMEOUT_S, NULL},
        {MHD_OPTION_THREAD_STACK_SIZE, STACK_BYTES, NULL},
        {MHD_OPTION_END, 0, NULL},
    };
    server->daemon =
        MHD_start_daemon(MHD_USE_THREAD_PER_CONNECTION | MHD_USE_AUTO_INTERNAL_THREAD | MHD_USE_ITC,
                         0, NULL, NULL, on_request, server, MHD_OPTION_NOTIFY_COMPLETED, on_done,
                         server, MHD_OPTION_NOTIFY_CONNECTION, on_connection, server,
                         MHD_OPTION_ARRAY, options, MHD_OPTION_END);
    return server->daemon || error_set(err, "cannot start the HTTP server");
}

bool server_open(const struct server_options *options, struct server **out, struct error *err)
{
    struct server *server = calloc(1, sizeof *server);
    if (!server)
        return error_memory(err);
    server->shared =
        (struct request){.service = options->service, .ingest = options->ingest, .upload_fd = -1};
    seats_init(&server->seats);
    bodies_init(&server->bodies);
    server->shared.traffic = &server->traffic;
    server->traffic.opened_at_ns = system_unix_ns();
    server->guard = (struct guard){.origins = options->allowed, .hosts = options->hosts};
    if ((options->access && !access_open(options->access, &server->shared.access, err)) ||
        !uploads_open(options->service, options->ingest, &server->shared.uploads, err) ||
        !start(server, options, err)) {
        server_close(server);
        return false;
    }
    *out = server;
    return true;
}

void server_close(struct server *server)
{
    if (!server)
        return;
    if (server->daemon) {
        uploads_cancel(server->shared.uploads);
        MHD_stop_daemon(server->daemon);
    }
    uploads_close(server->shared.uploads);
    access_close(server->shared.access);
    bodies_destroy(&server->bodies);
    seats_destroy(&server->seats);
    free(server);
}

bool server_is_alive(const struct server *server, struct error *err)
{
    return listener_is_served(server->listener_fd) ||
           error_set(err, "HTTP connections are not being accepted");
}

const char *server_url(const struct server *server)
{
    return server->url;
}
