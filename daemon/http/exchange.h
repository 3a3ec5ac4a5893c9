/* exchange: a request and its reply, as handlers see them. Nothing here knows libmicrohttpd. */
#ifndef GEAR_EXCHANGE_H
#define GEAR_EXCHANGE_H
#include <jansson.h>

#include "common/buffer.h"
#include "common/fields.h"
#include "common/roster.h"
#include "daemon/http/traffic.h"
#include "daemon/ingest/uploads.h"
#include "daemon/origins.h"
#include "daemon/report/top.h"
#include "daemon/service/sample_stream.h"

enum standing {
    VISITOR_STRANGER,  /* showed nothing */
    VISITOR_UNKNOWN,   /* showed a token that is not listed */
    VISITOR_UNCHECKED, /* showed one while the list could not be read */
    VISITOR_READER,
    VISITOR_WRITER,
};

struct visitor {
    enum standing standing;
    struct roster_entry token; /* of a reader or a writer, where there is a login */
    bool bearer;               /* the token itself came with the request */
    const char *session;       /* the cookie, or NULL */
};

/* All borrowed for the handler's call. */
struct request {
    struct service *service;
    struct uploads *uploads;
    struct ingest *ingest;
    struct access *access; /* NULL if the daemon has no login */
    struct traffic *traffic;
    unsigned port; /* that we listen on */

    struct visitor visitor;
    char site[ORIGIN_MAX_BYTES + 1]; /* the daemon's origin as this client sees it, for links */
    const char *host;                /* the checked Host header */
    const char *page; /* the origin of the page that asks; NULL for the dashboard or a program */
    const char *idempotency_key; /* the header, or NULL */
    const char *path;
    char id[64]; /* the part of the path in the place of the route's `*` */
    struct setting *parameters;
    size_t parameter_count;

    int upload_fd;      /* the body, for BODY_FILE */
    struct buffer body; /* the body, for BODY_SMALL and BODY_BATCHES */
};

/* The server frees it. The body is `json`, or `fd`, or `stream`, or `bytes`, or nothing. */
struct reply {
    unsigned status; /* starts as 200 */
    json_t *json;
    struct buffer members; /* more of them for `json`, already printed; it must have some */
    int fd;                /* a file to send whole; starts as -1 */
    struct sample_stream *stream;
    const void *bytes; /* static, or those of `made` */
    size_t size;
    struct buffer made;
    size_t held_bytes;        /* the part of `made` that bodies.c has counted */
    const char *content_type; /* for all but `json` */
    const char *policy;       /* a Content-Security-Policy in the place of the dashboard's */
    bool immutable;           /* this path will never give anything else */
    const char *reader;       /* another origin that may read it, "*" for all, or NULL */
    bool preflight;
    char header_name[32], header_value[256];
};

/* On failure the server sends *err, with the status that suits its kind. */
typedef bool handler(const struct request *request, struct reply *reply, struct error *err);

void reply_header(struct reply *reply, const char *name, const char *format, ...) PRINTF_LIKE(3);
void reply_error(struct reply *reply, unsigned status, const char *code, const char *message);
void reply_failure(struct reply *reply, const struct error *err);

/* The last value of a query parameter, or NULL. */
const char *request_parameter(const struct request *request, const char *key);

bool request_json(const struct request *request, json_t **out, struct error *err); /* the body */

/* These leave *out alone if the parameter is absent. */
bool request_real(const struct request *request, const char *key, double least, double most,
                  double *out, struct error *err);
bool request_integer(const struct request *request, const char *key, int64_t least, int64_t most,
                     int64_t *out, struct error *err);
bool request_switch(const struct request *request, const char *key, bool *out, struct error *err);

/* from_ns and to_ns, each TIME_UNKNOWN if absent. */
bool request_time_range(const struct request *request, int64_t *from_ns, int64_t *to_ns,
                        struct error *err);

/* Calls `visit` for each item of a parameter that may be repeated, or hold a list with commas. */
typedef bool item_visitor(void *context, const char *item, struct error *err);
bool request_each(const struct request *request, const char *key, item_visitor *visit,
                  void *context, struct error *err);

/* `top` and `keep`, into a zeroed *out. */
bool request_top(const struct request *request, struct top *out, struct error *err);

#endif
