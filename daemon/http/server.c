#include "daemon/http/server.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "common/system.h"
#include "daemon/address.h"
#include "daemon/http/guard.h"
#include "daemon/http/respond.h"
#include "daemon/http/routes.h"
#include "daemon/ingest/relay.h"
#include "daemon/listener.h"
#include "daemon/log.h"

#define MAX_UPLOAD_BYTES (UINT64_C(8) << 30)
enum {
    MAX_SMALL_BODY_BYTES = 256 << 10,
    /* The body of a refused request is read up to here, or many clients would miss the answer. */
    MAX_DRAINED_BYTES = 64 << 20,
    MAX_HEADER_BYTES = 128 << 10, /* localhost's cookies are shared with every other local server */
    MAX_CONNECTIONS = 256,
    IDLE_TIMEOUT_S = 60,
    STACK_BYTES = 1 << 20,
};

struct server {
    struct request shared; /* the members that are the same for every request */
    struct guard guard;
    struct MHD_Daemon *daemon;
    int listener_fd; /* libmicrohttpd closes it */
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

static bool check_body_size(const struct route *route, uint64_t size, struct error *err)
{
    if (route->body == BODY_FILE)
        return size <= MAX_UPLOAD_BYTES ||
               error_limit(err, "an upload can be at most %d GiB; gzip it, or record less",
                           (int)(MAX_UPLOAD_BYTES >> 30));
    if (route->body == BODY_BATCHES)
        return size <= RELAY_MAX_BYTES ||
               error_limit(err,
                           "one request can hold at most %d MiB of batches; post fewer at once",
                           RELAY_MAX_BYTES >> 20);
    return size <= MAX_SMALL_BODY_BYTES ||
           error_limit(err, "this route takes a body of at most %d KiB",
                       MAX_SMALL_BODY_BYTES >> 10);
}

/* A form's wrapping would be read as part of the file, and several files as one. */
static bool check_is_bare(const char *content_type, struct error *err)
{
    return !content_type || strncasecmp(content_type, "multipart/", strlen("multipart/")) != 0 ||
           !strstr(content_type, "boundary=") ||
           error_input(err, "the body is a form; send the file alone, as curl --data-binary @FILE "
                            "does");
}

static bool prepare_upload(struct MHD_Connection *connection, struct request *request,
                           struct error *err)
{
    return check_is_bare(header(connection, "Content-Type"), err) &&
           store_scratch_file(request->service->store, &request->upload_fd, err);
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
    if (route && (!check_body_size(route, declared_bytes, &err) ||
                  (route->body == BODY_FILE && !prepare_upload(connection, request, &err))))
        refuse(exchange, &err);
}

static enum MHD_Result begin(const struct server *server, struct MHD_Connection *connection,
                             const char *path, const char *method, void **state)
{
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
    admit(server, exchange, connection, method, declared_bytes);
    exchange->most_body_bytes = MAX_DRAINED_BYTES + (exchange->route ? MAX_UPLOAD_BYTES : 0);
    /* A reply can be queued only now, or after the whole body. */
    bool now = declared_bytes > MAX_DRAINED_BYTES || header(connection, "Expect");
    return !exchange->route && now ? respond(connection, &exchange->reply) : MHD_YES;
}

static bool keep_body(struct exchange *exchange, const char *bytes, size_t size, struct error *err)
{
    struct request *request = &exchange->request;
    if (!check_body_size(exchange->route, exchange->body_bytes, err))
        return false;
    if (exchange->route->body == BODY_FILE)
        return system_write_all(request->upload_fd, bytes, size) ||
               error_set(err, "cannot keep the upload beside the database: %s", strerror(errno));
    buffer_append(&request->body, bytes, size);
    return !request->body.failed || error_memory(err);
}

/* libmicrohttpd calls this for the headers, for each piece of the body, and once at the end. */
static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *version,
                                  const char *bytes, size_t *size, void **state)
{
    (void)version;
    struct exchange *exchange = *state;
    struct error err;
    if (!exchange)
        return begin(context, connection, path, method, state);
    if (*size > 0) {
        exchange->body_bytes += *size;
        if (exchange->route && !keep_body(exchange, bytes, *size, &err))
            refuse(exchange, &err);
        *size = 0;
        return exchange->body_bytes <= exchange->most_body_bytes ? MHD_YES : MHD_NO;
    }
    if (exchange->route && !exchange->route->handle(&exchange->request, &exchange->reply, &err))
        refuse(exchange, &err);
    return respond(connection, &exchange->reply);
}

static void on_done(void *context, struct MHD_Connection *connection, void **state,
                    enum MHD_RequestTerminationCode why)
{
    (void)context, (void)connection, (void)why;
    struct exchange *exchange = *state;
    if (!exchange)
        return;
    exchange->request.traffic->in_flight--;
    exchange->request.traffic->replies[exchange->reply.status]++;
    if (exchange->request.upload_fd >= 0)
        close(exchange->request.upload_fd);
    if (exchange->reply.fd >= 0)
        close(exchange->reply.fd);
    free(exchange->request.parameters);
    buffer_free(&exchange->request.body);
    sample_stream_close(exchange->reply.stream);
    json_decref(exchange->reply.json);
    buffer_free(&exchange->reply.members);
    buffer_free(&exchange->reply.made);
    free(exchange);
    *state = NULL;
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
                         NULL, MHD_OPTION_ARRAY, options, MHD_OPTION_END);
    return server->daemon || error_set(err, "cannot start the HTTP server");
}

bool server_open(const struct server_options *options, struct server **out, struct error *err)
{
    struct server *server = calloc(1, sizeof *server);
    if (!server)
        return error_memory(err);
    server->shared =
        (struct request){.service = options->service, .ingest = options->ingest, .upload_fd = -1};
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
