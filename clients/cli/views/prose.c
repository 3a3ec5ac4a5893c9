#include "clients/cli/views/prose.h"

#include <time.h>

#include "clients/cli/reply.h"

enum {
    SHORT_COMMIT_DIGITS = 7,
};

struct short_text prose_duration(double ns)
{
    return isfinite(ns) ? duration_text(ns) : (struct short_text){""};
}

struct short_text prose_count(double count)
{
    struct short_text out = {""};
    char digits[24] = "";
    if (count >= 0)
        snprintf(digits, sizeof digits, "%.0f", count);
    for (size_t i = 0, size = strlen(digits), at = 0; i < size; i++) {
        if (i > 0 && (size - i) % 3 == 0)
            out.text[at++] = ',';
        out.text[at++] = digits[i];
    }
    return out;
}

struct short_text prose_change(double fraction)
{
    struct short_text out = {""};
    double size = fabs(100 * fraction);
    int decimals = size >= 99.95 ? 0 : size >= 0.095 ? 1 : 2;
    if (size < 0.005)
        snprintf(out.text, sizeof out.text, "0.0%%");
    else if (isfinite(size))
        snprintf(out.text, sizeof out.text, "%+.*f%%", decimals, fmin(100 * fraction, 1e9));
    return out;
}

struct short_text prose_share(double fraction)
{
    struct short_text out = {""};
    if (fraction > 0 && fraction < 0.005)
        snprintf(out.text, sizeof out.text, "<1%%");
    else if (isfinite(fraction))
        snprintf(out.text, sizeof out.text, "%.0f%%", 100 * fraction);
    return out;
}

struct short_text prose_time(const char *rfc3339)
{
    struct short_text out = {""};
    struct error ignored;
    int64_t unix_ns;
    struct tm parts;
    tzset();
    if (timestamp_parse(rfc3339, &unix_ns, &ignored) &&
        localtime_r(&(time_t){(time_t)(unix_ns / NS_PER_S)}, &parts))
        strftime(out.text, sizeof out.text, "%Y-%m-%d %H:%M", &parts);
    return out;
}

void prose_join(struct buffer *list, const char *item)
{
    if (*item)
        buffer_print(list, "%s%s", list->size > 0 ? ", " : "", item);
}

void prose_device(const json_t *device, struct buffer *out)
{
    const char *gpu = reply_text(device, "gpu"), *machine = reply_text(device, "machine");
    if (*gpu && *machine)
        buffer_print(out, "%s (%s)", gpu, machine);
    else
        buffer_print(out, "%s%s", gpu, machine);
}

void prose_revision(const json_t *run, struct buffer *out)
{
    const char *branch = reply_text(run, "branch"), *commit = reply_text(run, "commit");
    size_t size = strlen(commit);
    bool is_hash = size >= 40 && strspn(commit, "0123456789abcdef") == size;
    buffer_print(out, "%s%s%.*s%s", branch, *branch && *commit ? "@" : "",
                 is_hash ? SHORT_COMMIT_DIGITS : (int)size, commit,
                 reply_is_true(run, "dirty") ? "+dirty" : "");
}

void prose_bullets(struct printer *printer, const char *heading, const json_t *items)
{
    if (json_array_size(items) > 0)
        print_heading(printer, heading);
    for (size_t i = 0; i < json_array_size(items); i++) {
        const json_t *item = json_array_get(items, i);
        print_paragraph(printer, STYLE_PLAIN, "  - ", "%s",
                        json_is_object(item) ? reply_text(item, "text") : reply_string(item));
    }
}

void prose_warnings(struct printer *printer, const char *name, const json_t *warnings)
{
    for (size_t i = 0; i < json_array_size(warnings); i++)
        print_paragraph(printer, STYLE_UNSURE, "warning: ", "%s: %s", name,
                        reply_string(json_array_get(warnings, i)));
}
