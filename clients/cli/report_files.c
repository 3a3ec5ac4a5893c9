#include "clients/cli/report_files.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "clients/cli/api.h"
#include "clients/cli/arguments.h"
#include "common/markup.h"

#define FAILED "samegear could not compare"

static const struct {
    const char *key;
    const char *before_error, *after_error;
} KINDS[] = {
    [REPORT_MARKDOWN] = {"markdown", "**" FAILED ":** ", "\n"},
    [REPORT_JUNIT] = {"junit",
                      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites><testsuite "
                      "name=\"samegear\" tests=\"1\" failures=\"0\" errors=\"1\"><testcase "
                      "classname=\"samegear\" name=\"gate\"><error message=\"" FAILED "\">",
                      "</error></testcase></testsuite></testsuites>\n"},
    [REPORT_HTML] = {"html",
                     "<!DOCTYPE html>\n<html lang=\"en\"><meta charset=\"utf-8\"><title>" FAILED
                     "</title><h1>" FAILED "</h1><p>",
                     "</p></html>\n"},
};

static bool check_name(const struct invocation *call, enum report_kind kind, const char *name,
                       struct error *err)
{
    if (!*name)
        return error_input(err, "--%s needs a file's name, or - for stdout", KINDS[kind].key);
    if (call->json && output_file_is_stdout(name))
        return error_input(err, "--json and --%s both want stdout; give the report a file",
                           KINDS[kind].key);
    for (enum report_kind earlier = 0; earlier < kind; earlier++) {
        const char *other = arguments_value(call->arguments, KINDS[earlier].key);
        if (other && (output_file_same(name, other) ||
                      (output_file_is_stdout(name) && output_file_is_stdout(other))))
            return error_input(err, "--%s and --%s both name %s; give each its own file",
                               KINDS[earlier].key, KINDS[kind].key, name);
    }
    return true;
}

/* `compare --html before.csv after.csv x` is a slip that would overwrite a recording. */
static bool check_no_input(const struct arguments *arguments, const char *name, struct error *err)
{
    for (size_t i = 0; !output_file_is_stdout(name) && i < arguments->operand_count; i++) {
        if (output_file_same(name, arguments->operands[i]))
            return error_input(err, "%s is also an input; give the report another name", name);
    }
    return true;
}

static bool open_file(struct invocation *call, const char *name, struct output_file *file,
                      struct error *err)
{
    if (!output_file_is_stdout(name))
        return output_file_open(name, file, err);
    *file =
        (struct output_file){.name = "the output", .fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)};
    call->out = call->notes;
    return true;
}

bool report_files_open(struct invocation *call, struct report_files *out, struct error *err)
{
    *out = (struct report_files){.strict = arguments_switch(call->arguments, "strict")};
    for (enum report_kind kind = 0; kind < REPORT_KINDS; kind++)
        out->files[kind].fd = -1;
    for (enum report_kind kind = 0; kind < REPORT_KINDS; kind++) {
        const char *name = arguments_value(call->arguments, KINDS[kind].key);
        if (name &&
            !(check_name(call, kind, name, err) && check_no_input(call->arguments, name, err) &&
              open_file(call, name, &out->files[kind], err)))
            return false;
        out->due[kind] = name != NULL;
    }
    return true;
}

static bool any_due(const struct report_files *reports)
{
    return memchr(reports->due, true, sizeof reports->due) != NULL;
}

void report_files_ask(const struct report_files *reports, struct buffer *path, bool is_private)
{
    for (enum report_kind kind = 0; kind < REPORT_KINDS; kind++) {
        if (reports->due[kind])
            api_path_parameter(path, "reports", KINDS[kind].key);
    }
    if (any_due(reports) && is_private)
        api_path_parameter(path, "links", "false");
    if (any_due(reports) && reports->strict)
        api_path_parameter(path, "report_strict", "true");
}

void report_files_label(const struct report_files *reports, struct buffer *path, const char *id,
                        const char *name)
{
    struct buffer label = {0};
    buffer_print(&label, "%s:%s", id, name);
    if (any_due(reports))
        api_path_parameter(path, "label", buffer_text(&label));
    path->failed |= label.failed;
    buffer_free(&label);
}

static bool write_report(struct report_files *reports, enum report_kind kind, const char *text,
                         struct error *err)
{
    struct output_file *file = &reports->files[kind];
    reports->due[kind] = false;
    return output_file_write(file, text, strlen(text), err) && output_file_commit(file, err);
}

bool report_files_write(struct report_files *reports, json_t *reply, struct error *err)
{
    const json_t *texts = json_object_get(reply, "reports");
    for (enum report_kind kind = 0; kind < REPORT_KINDS; kind++) {
        const char *text = json_string_value(json_object_get(texts, KINDS[kind].key));
        if (reports->due[kind] && !text)
            return error_set(err, "the daemon sent no %s report; update it", KINDS[kind].key);
        if (reports->due[kind] && !write_report(reports, kind, text, err))
            return false;
    }
    json_object_del(reply, "reports");
    return true;
}

static void write_error(struct report_files *reports, enum report_kind kind, const char *message)
{
    struct buffer text = {0};
    struct error ignored; /* the first error is the one to tell */
    buffer_print(&text, "%s", KINDS[kind].before_error);
    if (kind == REPORT_MARKDOWN)
        markup_markdown(&text, message, SIZE_MAX);
    else
        markup_xml(&text, message);
    buffer_print(&text, "%s", KINDS[kind].after_error);
    if (!text.failed)
        write_report(reports, kind, text.bytes, &ignored);
    buffer_free(&text);
}

bool report_files_close(struct report_files *reports, bool ok, const struct error *err)
{
    for (enum report_kind kind = 0; kind < REPORT_KINDS; kind++) {
        if (!ok && reports->due[kind])
            write_error(reports, kind, err->message);
        output_file_close(&reports->files[kind]);
    }
    return ok;
}
