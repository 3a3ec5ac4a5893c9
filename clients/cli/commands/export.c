#include <string.h>
#include <unistd.h>

#include "clients/cli/api.h"
#include "clients/cli/arguments.h"
#include "clients/cli/output_file.h"

static bool export_to_file(struct api *api, const struct buffer *path, const char *name,
                           struct error *err)
{
    struct output_file file;
    bool ok = output_file_open(name, &file, err) &&
              api_download(api, path, output_file_write, &file, err) &&
              output_file_commit(&file, err);
    output_file_close(&file);
    return ok;
}

/* A pipe gets the daemon's own bytes. A terminal gets them escaped, which needs whole characters.
 */
static bool export_to_stdout(struct invocation *call, const struct buffer *path, struct error *err)
{
    if (!isatty(STDOUT_FILENO)) {
        struct output_file output = {.name = "the output", .fd = STDOUT_FILENO};
        return api_download(call->api, path, output_file_write, &output, err);
    }
    struct buffer text = {0};
    bool ok = api_download(call->api, path, api_sink_to_buffer, &text, err);
    if (ok)
        print_json_text(call->out, buffer_text(&text));
    buffer_free(&text);
    return ok;
}

/* Replacing the file behind /dev/stdout would lose a log that is being appended to. */
static bool names_a_file(const char *name)
{
    return name && strcmp(name, "-") != 0 && strcmp(name, "/dev/stdout") != 0;
}

static bool run_export(struct invocation *call, struct error *err)
{
    struct run_id id;
    if (!invocation_connect(call, err) ||
        !api_find_run(call->api, call->arguments->operands[0], &id, err))
        return false;
    const char *format = arguments_value(call->arguments, "format");
    const char *name = arguments_value(call->arguments, "output");
    struct buffer path = {0};
    api_path_run(&path, id.text);
    buffer_print(&path, "/export");
    if (format)
        api_path_parameter(&path, "format", format);
    bool ok = names_a_file(name) ? export_to_file(call->api, &path, name, err)
                                 : export_to_stdout(call, &path, err);
    buffer_free(&path);
    return ok;
}

static const struct flag FLAGS[] = {
    {"output", "FILE", "write here, whole or not at all, instead of to stdout", 'o'},
    {"format", "FORMAT", "run (the default), or chrome for a trace that Perfetto opens", 0},
    {0},
};

const struct command COMMAND_EXPORT = {
    .name = "export",
    .operands = "RUN",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "write a run to a file",
    .about =
        "Writes a run with all its samples. Importing a run file gives the same figures again.",
    .examples = "samegear export 3fa85f64 -o baseline.json",
    .flags = FLAGS,
    .run = run_export,
};
