#include "daemon/http/reports.h"

#include <string.h>

#include "daemon/report/values.h"
#include "daemon/service/sheets.h"

enum {
    ID_DIGITS = 16,
};

static const struct format {
    const char *name, *content_type;
    sheet_printer *print;
} FORMATS[] = {
    {"markdown", "text/markdown; charset=utf-8", sheet_markdown},
    {"junit", "application/xml", sheet_junit},
    {"html", "text/html; charset=utf-8", sheet_html},
};

bool reports_takes(const char *key)
{
    static const char *const KEYS[] = {"format", "reports", "links", "label", "report_strict"};
    for (size_t i = 0; i < COUNT_OF(KEYS); i++) {
        if (strcmp(key, KEYS[i]) == 0)
            return true;
    }
    return false;
}

static bool add_format(void *context, const char *name, struct error *err)
{
    unsigned *bits = context;
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        if (strcmp(name, FORMATS[i].name) == 0) {
            *bits |= 1U << i;
            return true;
        }
    }
    return error_input(err, "\"%.80s\" is not a kind of report; use markdown, junit or html", name);
}

static bool check_labels(const struct request *request, struct error *err)
{
    for (size_t i = 0; i < request->parameter_count; i++) {
        const struct setting *given = &request->parameters[i];
        if (strcmp(given->key, "label") == 0 &&
            (strspn(given->value, "0123456789abcdef") != ID_DIGITS ||
             given->value[ID_DIGITS] != ':'))
            return error_input(err, "label is \"%.80s\"; use ID:NAME, with all 16 digits of the id",
                               given->value);
    }
    return true;
}

bool reports_read(const struct request *request, struct report_order *out, struct error *err)
{
    const char *format = request_parameter(request, "format");
    const char *fail_on = request_parameter(request, "fail_on");
    *out = (struct report_order){
        .options = {.links = true, .strict = fail_on && strcmp(fail_on, "inconclusive") == 0}};
    if (format && strcmp(format, "json") != 0 && !add_format(&out->body, format, err))
        return error_input(err, "format is \"%.80s\"; use json, markdown, junit or html", format);
    struct sheet_options *options = &out->options;
    return request_each(request, "reports", add_format, &out->members, err) &&
           request_switch(request, "links", &options->links, err) &&
           request_switch(request, "report_strict", &options->strict, err) &&
           request_time_range(request, &options->from_ns, &options->to_ns, err) &&
           check_labels(request, err) &&
           (!out->body || !out->members ||
            error_input(err, "reports adds to the JSON, and format=%s replaces it; give only one",
                        format));
}

static json_t *read_labels(const struct request *request)
{
    json_t *labels = json_object();
    for (size_t i = 0; i < request->parameter_count; i++) {
        const struct setting *given = &request->parameters[i];
        if (strcmp(given->key, "label") != 0)
            continue;
        char id[ID_DIGITS + 1] = {0};
        memcpy(id, given->value, ID_DIGITS);
        value_set(&labels, id, value_text(given->value + ID_DIGITS + 1));
    }
    return labels;
}

/* {"markdown": "...", ...}, or NULL when out of memory. */
static json_t *print_all(struct service *service, struct sheet *sheet, unsigned bits)
{
    json_t *reports = json_object();
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        if (!(bits & 1U << i))
            continue;
        if (FORMATS[i].print == sheet_html)
            sheets_add_distributions(service, sheet);
        struct buffer text = {0};
        FORMATS[i].print(sheet, &text);
        value_set(&reports, FORMATS[i].name, text.failed ? NULL : value_text(text.bytes));
        buffer_free(&text);
    }
    return reports;
}

static bool replace_body(const json_t *reports, struct reply *reply)
{
    const struct format *format = FORMATS;
    while (!json_object_get(reports, format->name))
        format++;
    buffer_print(&reply->made, "%s", json_string_value(json_object_get(reports, format->name)));
    json_decref(reply->json);
    reply->json = NULL;
    reply->bytes = reply->made.bytes;
    reply->size = reply->made.size;
    reply->content_type = format->content_type;
    reply->policy = SHEET_HTML_POLICY "; frame-ancestors 'none'";
    return !reply->made.failed;
}

bool reports_answer(const struct request *request, const struct report_order *order,
                    const json_t *document, struct reply *reply, struct error *err)
{
    if (!order->body && !order->members)
        return true;
    struct sheet sheet;
    struct sheet_options options = order->options;
    json_t *labels = read_labels(request), *reports = NULL;
    options.labels = labels;
    if (sheet_open(document, options, &sheet) && labels)
        reports = print_all(request->service, &sheet, order->body | order->members);
    sheet_close(&sheet);
    json_decref(labels);
    bool ok = reports && (order->body ? replace_body(reports, reply)
                                      : json_object_set(reply->json, "reports", reports) == 0);
    json_decref(reports);
    return ok || error_memory(err);
}
