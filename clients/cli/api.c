#include "clients/cli/api.h"

#include <arpa/inet.h>
#include <curl/curl.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "clients/cli/credential.h"
#include "clients/cli/interrupt.h"
#include "clients/cli/reply.h"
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
    [ERROR_BUSY] = {503, "busy"},
};

struct api {
    CURL *curl;
    struct buffer url; /* without a password, so that messages can quote it */
    bool on_loopback;
    json_t *health;
    struct buffer zmq;
    char detail[CURL_ERROR_SIZE];
};

struct transfer {
    CURL *curl;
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
    char *host = NULL, *whole = NULL;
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
    }
    curl_free(host);
    curl_free(whole);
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
    bool taken = status_of(transfer->curl) / 100 == 2
                     ? transfer->sink(transfer->context, bytes, size * count, transfer->err)
                     : api_sink_to_buffer(&transfer->refusal, bytes, size * count, transfer->err);
    return taken ? size * count : 0;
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
    curl_easy_setopt(api->curl, CURLOPT_XFERINFOFUNCTION, on_waiting);
    curl_easy_setopt(api->curl, CURLOPT_NOPROGRESS, 0L);
    curl_easy_setopt(api->curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(api->curl, CURLOPT_LOW_SPEED_TIME, (long)SILENCE_TIMEOUT_S);
    if (api->on_loopback) /* a proxy would take it for its own loopback */
        curl_easy_setopt(api->curl, CURLOPT_PROXY, "");
}

static bool fail_to_reach(const struct api *api, CURLcode code, struct error *err)
{
    const char *url = buffer_text(&api->url);
    const char *detail = *api->detail ? api->detail : curl_easy_strerror(code);
    if (api->health)
        return error_set(err, "the daemon at %s stopped answering (%s); see its log", url, detail);
    if (code == CURLE_COULDNT_CONNECT && api->on_loopback)
        return error_set(err,
                         "no daemon answers at %s. Start one with `samegeard &`, or name yours "
                         "with --url or SAMEGEAR_URL",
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
    else
        fail_as_stranger(api, err);
    json_decref(reply);
    return false;
}

static bool perform(struct api *api, const char *method, const struct buffer *path,
                    struct transfer transfer)
{
    struct buffer url = {0};
    buffer_print(&url, "%s%s%s", buffer_text(&api->url), transfer.outside_api ? "" : API_PREFIX,
                 buffer_text(path));
    bool ok = interrupt_check(transfer.err) &&
              (!(url.failed || path->failed) || error_memory(transfer.err));
    if (ok) {
        transfer.curl = api->curl;
        curl_easy_setopt(api->curl, CURLOPT_URL, url.bytes);
        curl_easy_setopt(api->curl, CURLOPT_CUSTOMREQUEST, method);
        curl_easy_setopt(api->curl, CURLOPT_WRITEDATA, &transfer);
        curl_easy_setopt(api->curl, CURLOPT_TIMEOUT, api->health ? 0L : (long)GREETING_TIMEOUT_S);
        CURLcode code = curl_easy_perform(api->curl);
        ok =
            code != CURLE_WRITE_ERROR && /* the sink has said why */
            (code == CURLE_OK || fail_to_reach(api, code, transfer.err)) &&
            (status_of(api->curl) / 100 == 2 || fail_as_told(api, &transfer.refusal, transfer.err));
    }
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
              take_token(api, err);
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

const char *api_version(const struct api *api)
{
    return reply_text(api->health, "version");
}

const char *api_zmq_endpoint(const struct api *api)
{
    return buffer_text(&api->zmq);
}

static void append_escaped(struct buffer *path, char separator, const char *text)
{
    char *escaped = curl_easy_escape(NULL, text, 0);
    if (escaped)
        buffer_print(path, "%c%s", separator, escaped);
    path->failed |= !escaped;
    curl_free(escaped);
}

void api_path_run(struct buffer *path, const char *id)
{
    buffer_print(path, "/runs");
    append_escaped(path, '/', id);
}

void api_path_parameter(struct buffer *path, const char *key, const char *value)
{
    append_escaped(path, strchr(buffer_text(path), '?') ? '&' : '?', key);
    append_escaped(path, '=', value);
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

bool api_call(struct api *api, const char *method, const struct buffer *path, json_t **out,
              struct error *err)
{
    struct buffer body = {0};
    bool ok = perform(api, method, path,
                      (struct transfer){.sink = api_sink_to_buffer, .context = &body, .err = err});
    if (ok && out) {
        *out = json_loadb(buffer_text(&body), body.size, 0, NULL);
        ok = *out || fail_as_stranger(api, err);
    }
    buffer_free(&body);
    return ok;
}

static bool get_run(struct api *api, const char *id, const char *part, json_t **out,
                    struct error *err)
{
    if (!reply_is_id(id))
        return error_of(err, ERROR_NOT_FOUND,
                        "\"%.200s\" is not a run's id; `samegear runs` lists them, and `samegear "
                        "import` stores a file",
                        id);
    struct buffer path = {0};
    api_path_run(&path, id);
    buffer_print(&path, "%s", part);
    bool ok = api_call(api, "GET", &path, out, err);
    buffer_free(&path);
    return ok;
}

bool api_get_run(struct api *api, const char *id, json_t **out, struct error *err)
{
    return get_run(api, id, "", out, err);
}

bool api_get_head(struct api *api, const char *id, json_t **out, struct error *err)
{
    return get_run(api, id, "/head", out, err);
}

bool api_find_run(struct api *api, const char *start, struct run_id *out, struct error *err)
{
    json_t *run;
    if (!api_get_head(api, start, &run, err))
        return false;
    snprintf(out->text, sizeof out->text, "%s", reply_text(run, "id"));
    json_decref(run);
    return true;
}

json_t *api_failure_json(const struct error *err)
{
    char message[3 * sizeof err->message];
    size_t size = utf8_repair(err->message, strlen(err->message), message, sizeof message);
    return json_pack("{s:{s:s, s:s%}}", "error", "code", FAILURES[err->kind].code, "message",
                     message, size);
}
