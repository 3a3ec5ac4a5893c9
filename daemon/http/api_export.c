#include <string.h>

#include "daemon/http/routes.h"
#include "daemon/report/chrome_trace.h"
#include "daemon/report/run_file.h"
#include "daemon/service/runs.h"
#include "daemon/service/sample_stream.h"

static const struct export_format {
    const char *name, *ending, *content_type;
    run_writer *write; /* NULL for one that is streamed as `rows` */
    enum rows_format rows;
} FORMATS[] = {
    {"run", "json", "application/json", .write = report_run_file},
    {"chrome", "trace.json", "application/json", .write = report_chrome_trace},
    {"csv", "csv", "text/csv; charset=utf-8", .rows = ROWS_CSV},
    {"ndjson", "ndjson", "application/x-ndjson", .rows = ROWS_NDJSON},
};

static bool read_format(const struct request *request, const struct export_format **out,
                        struct error *err)
{
    const char *name = request_parameter(request, "format");
    for (*out = FORMATS; *out < FORMATS + COUNT_OF(FORMATS); ++*out) {
        if (!name || strcmp(name, (*out)->name) == 0)
            return true;
    }
    return error_input(err, "format is \"%.80s\"; use run, chrome, csv or ndjson", name);
}

static bool open_body(const struct request *request, const struct export_format *format,
                      struct reply *reply, struct error *err)
{
    struct sample_stream_options options = {request->id, format->rows, .header = true};
    if (!request_switch(request, "header", &options.header, err))
        return false;
    if (!format->write)
        return sample_stream_open(request->service, &options, &reply->stream, err);
    int fd;
    if (!runs_export(request->service, request->id, format->write, &fd, err))
        return false;
    reply->fd = fd;
    return true;
}

bool api_export_run(const struct request *request, struct reply *reply, struct error *err)
{
    const struct export_format *format;
    if (!read_format(request, &format, err) || !open_body(request, format, reply, err))
        return false;
    reply->content_type = format->content_type;
    /* The id found a run, so it is only hex digits. */
    reply_header(reply, "Content-Disposition", "attachment; filename=\"%s.%s\"", request->id,
                 format->ending);
    return true;
}
