/* api: one daemon's HTTP API. A reply of 4xx or 5xx is a failure with the daemon's own message,
 * and an interrupt ends any wait. A request that is safe to repeat is retried after a failure that
 * may pass. Main thread only. */
#ifndef GEAR_API_H
#define GEAR_API_H
#include <jansson.h>

#include "common/buffer.h"
#include "common/wire.h"

#define API_DEFAULT_URL "http://127.0.0.1:4327"

struct api;

/* Fails, and says how to start one, unless a daemon answers at `url`. */
bool api_open(const char *url, struct api **out, struct error *err);
void api_close(struct api *api); /* accepts NULL */

const char *api_url(const struct api *api);
const char *api_version(const struct api *api);
const char *api_zmq_endpoint(const struct api *api); /* with the daemon's key, if it has one */

/* Whether the ZeroMQ address that the daemon names leads to it from here, and needs no key. */
bool api_is_next_door(const struct api *api);

void api_allow_retries(struct api *api, bool allowed); /* they start allowed */

/* A `path` is what follows /api/v1. Build it with these two, which escape users' text. */
void api_path_run(struct buffer *path, const char *id); /* appends /runs/ID */
void api_path_parameter(struct buffer *path, const char *key, const char *value);

/* On success the caller owns *out, an object. With `out` NULL the reply is dropped. */
bool api_call(struct api *api, const char *method, const struct buffer *path, json_t **out,
              struct error *err);

/* POST of a question, which changes nothing. */
bool api_post_json(struct api *api, const struct buffer *path, const json_t *question, json_t **out,
                   struct error *err);

struct api_body {
    int fd; /* a regular file, sent from `start` to its end */
    int64_t start, size_bytes;
    const char *idempotency_key;                         /* without one it is sent at most once */
    void (*progress)(void *context, int64_t sent_bytes); /* may be NULL */
    void *context;
};
bool api_post_file(struct api *api, const struct buffer *path, const struct api_body *body,
                   json_t **out, struct error *err);

/* GET /runs/ID, for an id or the start of one. The head alone never waits for an analysis. */
bool api_get_head(struct api *api, const char *id, json_t **out, struct error *err);
bool api_get_run(struct api *api, const char *id, json_t **out, struct error *err);

/* The whole id, for the start of one. */
bool api_find_run(struct api *api, const char *start, struct run_id *out, struct error *err);

/* Hands a reply of any size to `sink` piece by piece. An error's body never reaches it. */
typedef bool api_sink(void *context, const char *bytes, size_t size, struct error *err);
bool api_download(struct api *api, const struct buffer *path, api_sink *sink, void *context,
                  struct error *err);
bool api_sink_to_buffer(void *buffer, const char *bytes, size_t size, struct error *err);

/* Appends a file that the daemon serves outside the API, such as "/overlay.js". */
bool api_get_file(struct api *api, const char *path, struct buffer *out, struct error *err);

/* Any failure, in the shape that the API gives its own. */
json_t *api_failure_json(const struct error *err);

#endif
