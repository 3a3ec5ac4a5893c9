#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "clients/cli/api.h"
#include "clients/cli/arguments.h"
#include "clients/cli/output_file.h"

struct job {
    struct api *api;
    const char *format; /* NULL for the default */
    struct run_id *ids;
    size_t count;
};

static const char *format_of(const char *name)
{
    const char *ending = name ? strrchr(name, '.') : NULL;
    if (!ending)
        return NULL;
    if (strcasecmp(ending, ".ndjson") == 0 || strcasecmp(ending, ".jsonl") == 0)
        return "ndjson";
    return strcasecmp(ending, ".csv") == 0 ? "csv" : NULL;
}

/* All are found before a row is written. One that is named twice would be counted twice. */
static bool find_runs(const struct arguments *arguments, struct job *job, struct error *err)
{
    job->ids = calloc(arguments->operand_count, sizeof *job->ids);
    if (!job->ids)
        return error_memory(err);
    for (size_t i = 0; i < arguments->operand_count; i++) {
        if (!api_find_run(job->api, arguments->operands[i], &job->ids[job->count], err))
            return false;
        size_t same = 0;
        while (strcmp(job->ids[same].text, job->ids[job->count].text) != 0)
            same++;
        job->count += same == job->count;
    }
    return true;
}

static bool download(const struct job *job, api_sink *sink, void *context, struct error *err)
{
    bool ok = true;
    for (size_t i = 0; ok && i < job->count; i++) {
        struct buffer path = {0};
        api_path_run(&path, job->ids[i].text);
        buffer_print(&path, "/export");
        if (job->format)
            api_path_parameter(&path, "format", job->format);
        if (i > 0)
            api_path_parameter(&path, "header", "false");
        ok = api_download(job->api, &path, sink, context, err);
        buffer_free(&path);
    }
    return ok;
}

static bool export_to_file(const struct job *job, const char *name, struct error *err)
{
    struct output_file file;
    bool ok = output_file_open(name, &file, err) && download(job, output_file_write, &file, err) &&
              output_file_commit(&file, err);
    output_file_close(&file);
    return ok;
}

struct screen {
    struct printer *printer;
    struct buffer line;
};

/* Escaping needs whole characters, so this waits for each line's end. */
static bool show_lines(void *context, const char *bytes, size_t size, struct error *err)
{
    struct screen *screen = context;
    for (size_t i = 0; i < size; i++) {
        buffer_append(&screen->line, bytes + i, 1);
        if (bytes[i] == '\n') {
            print_json_text(screen->printer, buffer_text(&screen->line));
            buffer_clear(&screen->line);
        }
    }
    return !screen->line.failed || error_memory(err);
}

/* A pipe gets the daemon's own bytes, and a terminal gets them escaped. */
static bool export_to_stdout(const struct job *job, struct printer *printer, struct error *err)
{
    if (!isatty(STDOUT_FILENO)) {
        struct output_file output = {.name = "the output", .fd = STDOUT_FILENO};
        return download(job, output_file_write, &output, err);
    }
    struct screen screen = {.printer = printer};
    bool ok = download(job, show_lines, &screen, err);
    if (ok)
        print_json_text(printer, buffer_text(&screen.line));
    buffer_free(&screen.line);
    return ok;
}

static bool run_export(struct invocation *call, struct error *err)
{
    const char *format = arguments_value(call->arguments, "format");
    const char *name = arguments_value(call->arguments, "output");
    if (!format)
        format = format_of(name);
    bool has_rows = format && (strcmp(format, "csv") == 0 || strcmp(format, "ndjson") == 0);
    if (call->arguments->operand_count > 1 && !has_rows)
        return error_input(err, "only a table holds several runs; give --format csv or ndjson, or "
                                "export one run at a time");
    if (!invocation_connect(call, err))
        return false;
    struct job job = {.api = call->api, .format = format};
    bool ok = find_runs(call->arguments, &job, err) &&
              (name && !output_file_is_stdout(name) ? export_to_file(&job, name, err)
                                                    : export_to_stdout(&job, call->out, err));
    free(job.ids);
    return ok;
}

static const struct flag FLAGS[] = {
    {"output", "FILE", "write here, whole or not at all, instead of to stdout", 'o'},
    {"format", "FORMAT", "run (the default), chrome, csv or ndjson", 0},
    {0},
};

const struct command COMMAND_EXPORT = {
    .name = "export",
    .operands = "RUN...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "write a run to a file",
    .about = "Writes a run with all its samples. Importing a run file gives the same figures "
             "again, and Perfetto opens the chrome format.\n"
             "csv and ndjson have a row for each sample, for a database, and can hold several "
             "runs. An output that ends in .csv, .ndjson or .jsonl selects them.",
    .examples = "samegear export 3fa85f64 -o baseline.json\n"
                "samegear export 3fa85f64 9b1deb4d -o samples.csv",
    .flags = FLAGS,
    .run = run_export,
};
