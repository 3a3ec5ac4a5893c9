#include "daemon/http/exchange.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "common/model.h"
#include "daemon/report/values.h"

enum {
    MAX_TOP_SERIES = 10000,
};

void reply_header(struct reply *reply, const char *name, const char *format, ...)
{
    snprintf(reply->header_name, sizeof reply->header_name, "%s", name);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reply->header_value, sizeof reply->header_value, format, arguments);
    va_end(arguments);
}

void reply_error(struct reply *reply, unsigned status, const char *code, const char *message)
{
    json_decref(reply->json);
    buffer_free(&reply->members);
    reply->status = status;
    reply->json =
        json_pack("{s:{s:s, s:o}}", "error", "code", code, "message", value_text(message));
}

void reply_failure(struct reply *reply, const struct error *err)
{
    static const struct {
        unsigned status;
        const char *code;
    } KINDS[] = {
        [ERROR_SYSTEM] = {500, "internal"}, [ERROR_INPUT] = {400, "bad_input"},
        [ERROR_LIMIT] = {413, "too_large"}, [ERROR_NOT_FOUND] = {404, "not_found"},
        [ERROR_BUSY] = {503, "busy"},       [ERROR_CONFLICT] = {409, "conflict"},
    };
    reply_error(reply, KINDS[err->kind].status, KINDS[err->kind].code, err->message);
}

const char *request_parameter(const struct request *request, const char *key)
{
    for (size_t i = request->parameter_count; i > 0; i--) {
        if (strcmp(request->parameters[i - 1].key, key) == 0)
            return request->parameters[i - 1].value;
    }
    return NULL;
}

bool request_json(const struct request *request, json_t **out, struct error *err)
{
    json_error_t fault;
    *out =
        json_loadb(buffer_text(&request->body), request->body.size, JSON_REJECT_DUPLICATES, &fault);
    return *out || error_input(err, "the body is not JSON at line %d, column %d: %s", fault.line,
                               fault.column, fault.text);
}

bool request_real(const struct request *request, const char *key, double least, double most,
                  double *out, struct error *err)
{
    const char *text = request_parameter(request, key);
    if (!text)
        return true;
    char *end;
    double value = strtod(text, &end);
    if (end == text || *end || !(value >= least && value <= most))
        return error_input(err, "%s is \"%.80s\"; use a number from %g to %g", key, text, least,
                           most);
    *out = value;
    return true;
}

bool request_integer(const struct request *request, const char *key, int64_t least, int64_t most,
                     int64_t *out, struct error *err)
{
    const char *text = request_parameter(request, key);
    if (!text)
        return true;
    char *end;
    errno = 0;
    int64_t value = strtoll(text, &end, 10);
    if (end == text || *end || errno != 0 || value < least || value > most)
        return error_input(err, "%s is \"%.80s\"; use a whole number from %" PRId64 " to %" PRId64,
                           key, text, least, most);
    *out = value;
    return true;
}

bool request_switch(const struct request *request, const char *key, bool *out, struct error *err)
{
    const char *text = request_parameter(request, key);
    if (!text)
        return true;
    *out = !*text || strcmp(text, "true") == 0 || strcmp(text, "1") == 0;
    return *out || strcmp(text, "false") == 0 || strcmp(text, "0") == 0 ||
           error_input(err, "%s is \"%.80s\"; use true or false", key, text);
}

bool request_time_range(const struct request *request, int64_t *from_ns, int64_t *to_ns,
                        struct error *err)
{
    *from_ns = *to_ns = TIME_UNKNOWN;
    return request_integer(request, "from_ns", -MODEL_MAX_VALUE, MODEL_MAX_VALUE, from_ns, err) &&
           request_integer(request, "to_ns", -MODEL_MAX_VALUE, MODEL_MAX_VALUE, to_ns, err) &&
           (*to_ns == TIME_UNKNOWN || *to_ns > *from_ns ||
            error_input(err, "to_ns must be later than from_ns"));
}

static bool visit_items(const char *list, item_visitor *visit, void *context, struct error *err)
{
    for (const char *at = list; *(at += strspn(at, ", ")); at += strcspn(at, ", ")) {
        char item[128];
        snprintf(item, sizeof item, "%.*s", (int)strcspn(at, ", "), at);
        if (!visit(context, item, err))
            return false;
    }
    return true;
}

bool request_each(const struct request *request, const char *key, item_visitor *visit,
                  void *context, struct error *err)
{
    for (size_t i = 0; i < request->parameter_count; i++) {
        const struct setting *parameter = &request->parameters[i];
        if (strcmp(parameter->key, key) == 0 && !visit_items(parameter->value, visit, context, err))
            return error_at(err, "%s", key);
    }
    return true;
}

static bool add_kept(void *context, const char *id, struct error *err)
{
    struct top *top = context;
    char *end;
    int64_t row = strtoll(id, &end, 10);
    if (*end || row <= 0)
        return error_input(err, "\"%.80s\" is not the id of a series; a run lists those", id);
    if (top->kept_count == TOP_MAX_KEPT)
        return error_input(err, "name at most %d series", TOP_MAX_KEPT);
    top->kept[top->kept_count++] = row;
    return true;
}

bool request_top(const struct request *request, struct top *out, struct error *err)
{
    int64_t count = 0;
    if (!request_integer(request, "top", 1, MAX_TOP_SERIES, &count, err))
        return false;
    out->count = (size_t)count;
    return request_each(request, "keep", add_kept, out, err);
}
