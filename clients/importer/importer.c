#include "clients/importer/importer.h"

#include "clients/importer/format.h"
#include "clients/importer/settings.h"
#include "common/fields.h"

bool import_head(struct import *import, struct view *head, struct error *err)
{
    if (!input_need(import->input, FORMAT_HEAD_BYTES, err))
        return false;
    *head = input_view(import->input);
    head->size = head->size < FORMAT_HEAD_BYTES ? head->size : FORMAT_HEAD_BYTES;
    return true;
}

void import_cut_off(struct import *import)
{
    builder_warn(import->builder, "The file is cut off. What came before the cut was kept.");
    builder_interrupt(import->builder);
}

static bool open_builder(struct import *import, struct error *err)
{
    const struct import_request *request = import->request;
    struct builder_options options = {
        .run = request->run,
        .sink = request->sink,
        .context = request->context,
    };
    const char *into = import_setting(import, "into");
    if (into)
        wire_id_parse(into, &options.into);
    if (!builder_open(&options, &import->builder, err))
        return false;
    if (!request->name)
        return true;
    const char *slash = strrchr(request->name, '/');
    return builder_field(import->builder, field_name(FIELD_TITLE),
                         slash ? slash + 1 : request->name, err);
}

static bool read_content(struct import *import, const struct format *format, struct error *err)
{
    struct view head;
    if (!format && (!import_head(import, &head, err) || !format_recognise(head, &format, err)))
        return false;
    if (!format->read(import, err))
        return false;
    if (input_is_cut_off(import->input))
        import_cut_off(import);
    return true;
}

bool import_from(const struct import_request *request, const struct input_options *source,
                 const struct format *format, struct error *err)
{
    struct import import = {.request = request};
    bool ok = import_settings_check(request, err) && input_open(source, &import.input, err) &&
              open_builder(&import, err) && read_content(&import, format, err) &&
              import_settings_apply(&import, err) && builder_finish(import.builder, err);
    if (!ok && err->kind == ERROR_INPUT && import.input && input_is_cut_off(import.input))
        error_prepend(err, "the gzip data is cut off");
    builder_close(import.builder);
    input_close(import.input);
    return ok;
}

bool importer_run(const struct import_request *request, struct error *err)
{
    struct input_options source = {
        .fd = request->fd,
        .progress = request->progress,
        .context = request->context,
    };
    return import_from(request, &source, NULL, err);
}
