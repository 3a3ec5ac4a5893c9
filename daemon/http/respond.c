#include "daemon/http/respond.h"

#include <sys/stat.h>

#include "daemon/log.h"

enum {
    STREAM_BLOCK_BYTES = 64 << 10,
};

static const char POLICY[] = "default-src 'self'; object-src 'none'; base-uri 'none'; "
                             "form-action 'self'; frame-ancestors 'none'";

static const struct setting HEADERS[] = {
    {"X-Content-Type-Options", "nosniff"},
    {"Referrer-Policy", "same-origin"},
};

static const struct setting PREFLIGHT_HEADERS[] = {
    {"Access-Control-Allow-Headers", "Authorization, Content-Type"},
    {"Access-Control-Allow-Private-Network", "true"},
    {"Access-Control-Max-Age", "7200"},
};

static struct MHD_Response *file_response(struct reply *reply)
{
    struct stat status;
    if (fstat(reply->fd, &status) != 0)
        return NULL;
    struct MHD_Response *response =
        MHD_create_response_from_fd64((uint64_t)status.st_size, reply->fd);
    if (response)
        reply->fd = -1;
    return response;
}

/* After a failure the reply lacks its last chunk, by which a client knows that it is cut short. */
static ssize_t read_stream(void *stream, uint64_t position, char *bytes, size_t capacity)
{
    (void)position;
    struct error err;
    size_t size;
    if (!sample_stream_read(stream, bytes, capacity, &size, &err)) {
        log_error("exporting samples", &err);
        return MHD_CONTENT_READER_END_WITH_ERROR;
    }
    return size > 0 ? (ssize_t)size : MHD_CONTENT_READER_END_OF_STREAM;
}

static struct MHD_Response *make_response(struct reply *reply)
{
    if (reply->fd >= 0)
        return file_response(reply);
    if (reply->stream)
        return MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, STREAM_BLOCK_BYTES, read_stream,
                                                 reply->stream, NULL);
    return MHD_create_response_from_buffer(reply->size, (void *)reply->bytes,
                                           MHD_RESPMEM_PERSISTENT);
}

static void add_headers(struct MHD_Response *response, const struct setting *headers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        MHD_add_response_header(response, headers[i].key, headers[i].value);
}

static void add_sharing(struct MHD_Response *response, const struct reply *reply)
{
    MHD_add_response_header(response, "Cross-Origin-Resource-Policy",
                            reply->reader ? "cross-origin" : "same-origin");
    if (reply->reader) {
        MHD_add_response_header(response, "Access-Control-Allow-Origin", reply->reader);
        MHD_add_response_header(response, "Vary", "Origin");
    }
    if (reply->preflight)
        add_headers(response, PREFLIGHT_HEADERS, COUNT_OF(PREFLIGHT_HEADERS));
}

enum MHD_Result respond(struct MHD_Connection *connection, struct reply *reply)
{
    struct MHD_Response *response = make_response(reply);
    if (!response)
        return MHD_NO;
    if (reply->content_type)
        MHD_add_response_header(response, "Content-Type", reply->content_type);
    if (reply->header_name[0])
        MHD_add_response_header(response, reply->header_name, reply->header_value);
    MHD_add_response_header(response, "Cache-Control",
                            reply->immutable ? "max-age=31536000, immutable" : "no-cache");
    MHD_add_response_header(response, "Content-Security-Policy",
                            reply->policy ? reply->policy : POLICY);
    add_headers(response, HEADERS, COUNT_OF(HEADERS));
    add_sharing(response, reply);

    enum MHD_Result result = MHD_queue_response(connection, reply->status, response);
    MHD_destroy_response(response);
    return result;
}
