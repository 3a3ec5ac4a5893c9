#include "clients/cli/api.h"

#include <arpa/inet.h>
#include <curl/curl.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "clients/cli/credential.h"
#include "clients/cli/interrupt.h"
#include "clients/cli/reply.h"
#include "clients/cli/retry.h"
#include "common/curve.h"
#include "common/utf8.h"
#include "common/version.h"

#define API_PREFIX "/api/v1"

enum {
    GREETING_TIMEOUT_S = 20,
    SILENCE_TIMEOUT_S = 600, /* a comparison of the largest runs, behind others in the queue */
};

static const struct {
    long status;
    const char *code;
} FAILURES[] = {
    [ERROR_SYSTEM] = {500, "internal"}, [ERROR_INPUT] = {400, "bad_input"},
    [ERROR_LIMIT] = {413, "too_large"}, [ERROR_NOT_FOUND] = {404, "not_found"},
    [ERROR_BUSY] = {503, "busy"},       [ERROR_CONFLICT] = {409, "conflict"},
};

struct api {
    CURL *curl;
    struct buffer url; /* without a password, so that messages can quote it */
    bool on_loopback, is_impatient;
    long port;
    struct retry_policy retries;
    json_t *health;
    struct buffer zmq;
    char detail[CURL_ERROR_SIZE];
};

struct transfer {
    CURL *curl;
    const char *json; /* the request's body is this, or `file`, or nothing */
    const struct api_body *file;
    int64_t read_bytes;
    bool has_delivered;
    api_sink *sink;
    void *context;
    bool outside_api;
    struct buffer refusal; /* the body of a reply that is no success */
    struct error *err;
};

static bool ends_with(const char *text, size_t size, const char *ending)
{
    return size >= strlen(ending) &&
           strncasecmp(text + size - strlen(ending), ending, strlen(ending)) == 0;
}

static bool is_loopback(const char *host)
{
    struct in_addr address;
    if (inet_pton(AF_INET, host, &address) == 1)
        return ntohl(address.s_addr) >> 24 == 127 || address.s_addr == INADDR_ANY;
    return strcasecmp(host, "localhost") == 0 || ends_with(host, strlen(host), ".localhost") ||
           strcmp(host, "[::1]") == 0;
}

static void move_part(CURLU *url, CURLUPart part, CURL *curl, CURLoption option)
{
    char *value = NULL;
    if (curl_url_get(url, part, &value, CURLU_URLDECODE) == CURLUE_OK)
        curl_easy_setopt(curl, option, value);
    curl_url_set(url, part, NULL, 0);
    curl_free(value);
}

static void keep_base(struct api *api, const char *url)
{
    size_t size = strcspn(url, "?#");
    while (ends_with(url, size, "/"))
        size--;
    buffer_append(&api->url, url,
                  size - (ends_with(url, size, API_PREFIX) ? strlen(API_PREFIX) : 0));
}

static bool take_url(struct api *api, const char *text, struct error *err)
{
    CURLU *url = curl_url();
    char *host = NULL, *whole = NULL, *port = NULL;
    bool ok = url && curl_url_set(url, CURLUPART_URL, text, CURLU_GUESS_SCHEME) == CURLUE_OK &&
              curl_url_get(url, CURLUPART_HOST, &host, 0) == CURLUE_OK;
    if (ok) {
        move_part(url, CURLUPART_USER, api->curl, CURLOPT_USERNAME);
        move_part(url, CURLUPART_PASSWORD, api->curl, CURLOPT_PASSWORD);
        ok = curl_url_get(url, CURLUPART_URL, &whole, 0) == CURLUE_OK &&
             (strncmp(whole, "http://", 7) == 0 || strncmp(whole, "https://", 8) == 0);
    }
    if (ok) {
        keep_base(api, whole);
        api->on_loopback = is_loopback(host);
        if (curl_url_get(url, CURLUPART_PORT, &port, CURLU_DEFAULT_PORT) == CURLUE_OK)
            api->port = strtol(port, NULL, 10);
    }
    curl_free(host);
    curl_free(whole);
    curl_free(port);
    curl_url_cleanup(url);
    return ok || error_input(err,
                             "\"%.200s\" is not a daemon's address; write --url or SAMEGEAR_URL "
                             "like " API_DEFAULT_URL,
                             text);
}

static bool take_token(struct api *api, struct error *err)
{
    struct token token;
    if (!credential_read(&token, err))
        return false;
    if (token.text[0]) {
        curl_easy_setopt(api->curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
        curl_easy_setopt(api->curl, CURLOPT_XOAUTH2_BEARER, token.text);
    }
    return true;
}

static long status_of(CURL *curl)
{
    long status = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

static size_t on_bytes(char *bytes, size_t size, size_t count, void *context)
{
    struct transfer *transfer = context;
    bool is_success = status_of(transfer->curl) / 100 == 2;
    transfer->has_delivered |= is_success;
    bool taken = is_success
                     ? transfer->sink(transfer->context, bytes, size * count, transfer->err)
                     : api_sink_to_buffer(&transfer->refusal, bytes, size * count, transfer->err);
    return taken ? size * count : 0;
}

static size_t on_room(char *bytes, size_t size, size_t count, void *context)
{
    struct transfer *transfer = context;
    const struct api_body *file = transfer->file;
    size_t left = (size_t)(file->size_bytes - transfer->read_bytes); /* the file may have grown */
    ssize_t got = pread(file->fd, bytes, left < size * count ? left : size * count,
                        file->start + transfer->read_bytes);
    if (got < 0 || (got == 0 && left > 0)) {
        error_set(transfer->err, "cannot read it: %s", got < 0 ? strerror(errno) : "it has shrunk");
        return CURL_READFUNC_ABORT;
    }
    transfer->read_bytes += got;
    if (file->progress)
        file->progress(file->context, transfer->read_bytes);
    return (size_t)got;
}

/* libcurl starts again by itself when a kept connection turns out to be closed. */
static int on_seek(void *transfer, curl_off_t offset, int origin)
{
    ((struct transfer *)transfer)->read_bytes = offset;
    return origin == SEEK_SET ? CURL_SEEKFUNC_OK : CURL_SEEKFUNC_FAIL;
}

static int on_waiting(void *context, curl_off_t a, curl_off_t b, curl_off_t c, curl_off_t d)
{
    (void)context, (void)a, (void)b, (void)c, (void)d;
    return interrupt_came();
}

static void configure(struct api *api)
{
    curl_easy_setopt(api->curl, CURLOPT_USERAGENT, "samegear/" SAMEGEAR_VERSION);
    curl_easy_setopt(api->curl, CURLOPT_ERRORBUFFER, api->detail);
    curl_easy_setopt(api->curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(api->curl, CURLOPT_PATH_AS_IS, 1L);
    curl_easy_setopt(api->curl, CURLOPT_WRITEFUNCTION, on_bytes);
    curl_easy_setopt(api->curl, CURLOPT_READFUNCTION, on_room);
    curl_easy_setopt(api->curl, CURLOPT_SEEKFUNCTION, on_seek);
    curl_easy_setopt(api->curl, CURLOPT_CONNECTTIMEOUT, (long)GREETING_TIMEOUT_S);
    curl_easy_setopt(api->curl, CURLOPT_XFERINFOFUNCTION, on_waiting);
    curl_easy_setopt(api->curl, CURLOPT_NOPROGRESS, 0L);
    curl_easy_setopt(api->curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(api->curl, CURLOPT_LOW_SPEED_TIME, (long)SILENCE_TIMEOUT_S);
    if (api->on_loopback) /* a proxy would take it for its own loopback */
        curl_easy_setopt(api->curl, CURLOPT_PROXY, "");
    const char *authorities = getenv("CURL_CA_BUNDLE"); /* curl reads it, but libcurl does not */
    if (authorities && *authorities)
        curl_easy_setopt(api->curl, CURLOPT_CAINFO, authorities);
}

static bool fail_to_reach(const struct api *api, CURLcode code, struct error *err)
{
    const char *url = buffer_text(&api->url);
    const char *detail = *api->detail ? api->detail : curl_easy_strerror(code);
    if (api->health)
        return error_set(err, "the daemon at %s stopped answering (%s); see its log", url, detail);
    if (code == CURLE_COULDNT_CONNECT && api->on_loopback)
        return error_set(err,
                         "no daemon answers at %s. Start one with `samegeard &` or `samegear "
                         "service install`, or name yours with --url or SAMEGEAR_URL",
                         url);
    return error_set(err,
                     "no daemon answers at %s (%s). Check --url or SAMEGEAR_URL, and that "
                     "samegeard runs there",
                     url, detail);
}

static bool fail_as_stranger(const struct api *api, struct error *err)
{
    return error_set(err,
                     "the server at %s does not answer like samegeard (HTTP status %ld); check "
                     "--url or SAMEGEAR_URL",
                     buffer_text(&api->url), status_of(api->curl));
}

static bool is_passing_status(long status)
{
    return status == 408 || status == 429 || (status >= 502 && status <= 504);
}

static bool is_passing_code(CURLcode code)
{
    static const CURLcode CODES[] = {
        CURLE_COULDNT_RESOLVE_HOST, CURLE_COULDNT_CONNECT, CURLE_OPERATION_TIMEDOUT,
        CURLE_SSL_CONNECT_ERROR,    CURLE_SEND_ERROR,      CURLE_RECV_ERROR,
        CURLE_GOT_NOTHING,          CURLE_PARTIAL_FILE,    CURLE_HTTP2,
        CURLE_HTTP2_STREAM,
    };
    for (size_t i = 0; i < COUNT_OF(CODES); i++) {
        if (CODES[i] == code)
            return true;
    }
    return false;
}

static bool fail_as_told(const struct api *api, const struct buffer *body, struct error *err)
{
    long status = status_of(api->curl);
    enum error_kind kind = status / 100 == 4 ? ERROR_INPUT : ERROR_SYSTEM;
    for (size_t i = 0; i < COUNT_OF(FAILURES); i++)
        kind = FAILURES[i].status == status ? (enum error_kind)i : kind;

    json_t *reply = json_loadb(buffer_text(body), body->size, 0, NULL);
    const char *message = reply_text(json_object_get(reply, "error"), "message");
    if (*message)
        error_format(err, kind, "%s", message);
    else if (status == 413 || is_passing_status(status)) /* a proxy's own page */
        error_format(err, kind, "the server at %s answers with HTTP status %ld; %s",
                     buffer_text(&api->url), status,
                     status == 413 ? "raise its limit on the size of a request"
                                   : "check that samegeard runs behind it");
    else
        fail_as_stranger(api, err);
    json_decref(reply);
    return false;
}

/* The caller frees the headers once the request is over. */
static struct curl_slist *set_body(CURL *curl, const struct transfer *transfer)
{
    const struct api_body *file = transfer->file;
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, transfer->json);
    curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)(file ? file->size_bytes : -1));
    if (transfer->json)
        return curl_slist_append(NULL, "Content-Type: application/json");
    if (!file) {
        curl_easy_setopt(curl, CURLOPT_HTTPGET, 1L);
        return NULL;
    }
    struct curl_slist *headers = curl_slist_append(NULL, "Content-Type: application/octet-stream");
    char line[320];
    if (headers && file->idempotency_key) {
        snprintf(line, sizeof line, "Idempotency-Key: %s", file->idempotency_key);
        curl_slist_append(headers, line);
    }
    return headers;
}

static bool attempt(struct api *api, struct transfer *transfer, CURLcode *code)
{
    transfer->read_bytes = 0;
    buffer_clear(&transfer->refusal);
    *code = curl_easy_perform(api->curl);
    if (*code == CURLE_WRITE_ERROR || *code == CURLE_ABORTED_BY_CALLBACK) {
        interrupt_check(transfer->err); /* or else the callback has said why */
        return false;
    }
    return (*code == CURLE_OK || fail_to_reach(api, *code, transfer->err)) &&
           (status_of(api->curl) / 100 == 2 ||
            fail_as_told(api, &transfer->refusal, transfer->err));
}

/* A request that never left is always safe to repeat. What a sink has taken cannot be taken back.
 */
static bool may_repeat(const char *method, const struct transfer *transfer, CURLcode code)
{
    if (code == CURLE_COULDNT_CONNECT || code == CURLE_COULDNT_RESOLVE_HOST)
        return true;
    bool is_idempotent = strcmp(method, "GET") == 0 || transfer->json ||
                         (transfer->file && transfer->file->idempotency_key);
    return is_idempotent && (!transfer->has_delivered || transfer->sink == api_sink_to_buffer) &&
           (code == CURLE_OK ? is_passing_status(status_of(transfer->curl))
                             : is_passing_code(code));
}

static bool persist(struct api *api, const char *method, struct transfer *transfer)
{
    struct buffer *collected = transfer->sink == api_sink_to_buffer ? transfer->context : NULL;
    size_t size_before = collected ? collected->size : 0;
    struct retry retry = {0};
    for (CURLcode code; !attempt(api, transfer, &code);) {
        curl_off_t retry_after_s = 0;
        curl_easy_getinfo(api->curl, CURLINFO_RETRY_AFTER, &retry_after_s);
        const struct passing_failure failure = {
            .text = transfer->err->message,
            .retry_after_s = retry_after_s,
            .is_absence = code == CURLE_COULDNT_CONNECT && api->on_loopback && !api->health,
        };
        if (api->is_impatient || !may_repeat(method, transfer, code) ||
            !retry_wait(&retry, &api->retries, &failure))
            return false;
        if (collected && collected->bytes)
            collected->bytes[collected->size = size_before] = '\0';
    }
    return true;
}

static bool perform(struct api *api, const char *method, const struct buffer *path,
                    struct transfer transfer)
{
    struct buffer url = {0};
    buffer_print(&url, "%s%s%s", buffer_text(&api->url), transfer.outside_api ? "" : API_PREFIX,
                 buffer_text(path));
    struct curl_slist *headers = set_body(api->curl, &transfer);
    transfer.curl = api->curl;
    curl_easy_setopt(api->curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(api->curl, CURLOPT_URL, url.bytes);
    curl_easy_setopt(api->curl, CURLOPT_CUSTOMREQUEST, method);
    curl_easy_setopt(api->curl, CURLOPT_READDATA, &transfer);
    curl_easy_setopt(api->curl, CURLOPT_SEEKDATA, &transfer);
    curl_easy_setopt(api->curl, CURLOPT_WRITEDATA, &transfer);
    curl_easy_setopt(api->curl, CURLOPT_TIMEOUT, api->health ? 0L : (long)GREETING_TIMEOUT_S);
    bool ok = interrupt_check(transfer.err) &&
              (!(url.failed || path->failed) || error_memory(transfer.err)) &&
              persist(api, method, &transfer);
    curl_slist_free_all(headers);
    buffer_free(&url);
    buffer_free(&transfer.refusal);
    return ok;
}

static bool greet(struct api *api, struct error *err)
{
    struct buffer path = {0};
    buffer_print(&path, "/health");
    bool ok = api_call(api, "GET", &path, &api->health, err) &&
              (*reply_text(api->health, "zmq") || fail_as_stranger(api, err));
    buffer_free(&path);
    curve_print_endpoint(reply_text(api->health, "zmq"), reply_text(api->health, "zmq_key"),
                         &api->zmq);
    return ok && (!api->zmq.failed || error_memory(err));
}

bool api_open(const char *url, struct api **out, struct error *err)
{
    struct api *api = calloc(1, sizeof *api);
    if (!api)
        return error_memory(err);
    api->curl = curl_global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK ? curl_easy_init() : NULL;
    bool ok = (api->curl || error_set(err, "cannot start libcurl")) && take_url(api, url, err) &&
              take_token(api, err) && retry_policy_read(&api->retries, err);
    if (ok)
        configure(api);
    if (!ok || !greet(api, err)) {
        api_close(api);
        return false;
    }
    *out = api;
    return true;
}

void api_close(struct api *api)
{
    if (!api)
        return;
    curl_easy_cleanup(api->curl);
    curl_global_cleanup();
    json_decref(api->health);
    buffer_free(&api->zmq);
    buffer_free(&api->url);
    free(api);
}

const char *api_url(const struct api *api)
{
    return buffer_text(&api->url);
}

/* Through a tunnel or a proxy, a loopback address may lead to some other daemon on this machine. */
bool api_is_next_door(const struct api *api)
{
    return api->on_loopback && !json_object_get(api->health, "zmq_key") &&
           json_integer_value(json_object_get(api->health, "http_port")) == api->port;
}

void api_allow_retries(struct api *api, bool allowed)
{
    api->is_impatient = !allowed;
}

const char *api_version(const struct api *api)
{
    return reply_text(api->health, "version");
}

const char *api_zmq_endpoint(const struct api *api)
{
    return buffer_text(&api->zmq);
}

bool api_sink_to_buffer(void *buffer, const char *bytes, size_t size, struct error *err)
{
    buffer_append(buffer, bytes, size);
    return !((struct buffer *)buffer)->failed || error_memory(err);
}

bool api_download(struct api *api, const struct buffer *path, api_sink *sink, void *context,
                  struct error *err)
{
    return perform(api, "GET", path,
                   (struct transfer){.sink = sink, .context = context, .err = err});
}

bool api_get_file(struct api *api, const char *path, struct buffer *out, struct error *err)
{
    struct buffer whole = {0};
    buffer_print(&whole, "%s", path);
    struct transfer transfer = {
        .sink = api_sink_to_buffer, .context = out, .outside_api = true, .err = err};
    bool ok = perform(api, "GET", &whole, transfer) || error_at(err, "%s", path);
    buffer_free(&whole);
    return ok;
}

static bool call(struct api *api, const char *method, const struct buffer *path,
                 struct transfer transfer, json_t **out)
{
    struct buffer body = {0};
    transfer.sink = api_sink_to_buffer;
    transfer.context = &body;
    bool ok = perform(api, method, path, transfer);
    if (ok && out) {
        *out = json_loadb(buffer_text(&body), body.size, 0, NULL);
        ok = *out || fail_as_stranger(api, transfer.err);
    }
    buffer_free(&body);
    return ok;
}

bool api_call(struct api *api, const char *method, const struct buffer *path, json_t **out,
              struct error *err)
{
    return call(api, method, path, (struct transfer){.err = err}, out);
}

bool api_post_json(struct api *api, const struct buffer *path, const json_t *question, json_t **out,
                   struct error *err)
{
    char *text = json_dumps(question, JSON_COMPACT);
    bool ok = text ? call(api, "POST", path, (struct transfer){.json = text, .err = err}, out)
                   : error_memory(err);
    free(text);
    return ok;
}

bool api_post_file(struct api *api, const struct buffer *path, const struct api_body *body,
                   json_t **out, struct error *err)
{
    return call(api, "POST", path, (struct transfer){.file = body, .err = err}, out);
}

json_t *api_failure_json(const struct error *err)
{
    char message[3 * sizeof err->message];
    size_t size = utf8_repair(err->message, strlen(err->message), message, sizeof message);
    return json_pack("{s:{s:s, s:s%}}", "error", "code", FAILURES[err->kind].code, "message",
                     message, size);
}
