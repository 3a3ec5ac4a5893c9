#include "clients/importer/chrome/browser.h"
#include "clients/importer/perfetto/reader.h"

enum {
    CHROME_METADATA = 2,
    PAIR_KEY = 1,
    PAIR_TEXT = 2,
    SYSTEM_UNAME = 1,
    SYSTEM_FINGERPRINT = 2,
    UNAME_SYSTEM = 1,
    UNAME_RELEASE = 3,
    INFO_GPUS = 1,
    GPU_NAME = 1,
    GPU_MODEL = 3,
    GPU_EXTRA = 6,
};

bool perfetto_chrome_events(struct perfetto *reader, struct view payload, struct error *err)
{
    for (struct proto_field field; proto_take(&payload, &field);) {
        struct view entry = proto_content(field);
        if (field.number != CHROME_METADATA)
            perfetto_skip(reader, "Skipped events that Chrome embedded in older forms");
        else if (!browser_metadata(&reader->trace, proto_bytes_in(entry, PAIR_KEY),
                                   proto_bytes_in(entry, PAIR_TEXT), err))
            return false;
    }
    return true;
}

static bool set_field(struct perfetto *reader, const char *key, struct view value,
                      struct error *err)
{
    struct buffer *text = &reader->scratch;
    buffer_clear(text);
    buffer_print(text, "%.*s", VIEW_QUOTED(value));
    return value.size == 0 ||
           builder_field(reader->trace.import->builder, key, buffer_text(text), err);
}

/* "brand/product/device:release/build/...". The brand and the product make a model's name. */
static bool read_fingerprint(struct perfetto *reader, struct view rest, struct error *err)
{
    struct view model = rest;
    view_take_part(&rest, '/');
    struct view product = view_take_part(&rest, '/');
    model.size = (size_t)(product.bytes - model.bytes) + product.size;
    view_take_part(&rest, ':');
    return trace_text(&reader->trace, view_of("Android"), &reader->os_name, err) &&
           trace_text(&reader->trace, view_take_part(&rest, '/'), &reader->os_version, err) &&
           set_field(reader, "machine", model, err);
}

bool perfetto_system_info(struct perfetto *reader, struct view payload, struct error *err)
{
    struct view fingerprint = proto_bytes_in(payload, SYSTEM_FINGERPRINT);
    struct view uname = proto_bytes_in(payload, SYSTEM_UNAME);
    if (fingerprint.size > 0)
        return read_fingerprint(reader, fingerprint, err);
    return reader->os_name || (trace_text(&reader->trace, proto_bytes_in(uname, UNAME_SYSTEM),
                                          &reader->os_name, err) &&
                               trace_text(&reader->trace, proto_bytes_in(uname, UNAME_RELEASE),
                                          &reader->os_version, err));
}

bool perfetto_gpu_info(struct perfetto *reader, struct view payload, struct error *err)
{
    buffer_clear(&reader->gpu_info);
    buffer_append(&reader->gpu_info, payload.bytes, payload.size);
    return !reader->gpu_info.failed || error_memory(err);
}

/* A GPU's id is its place in the list. Some drivers number their only GPU otherwise. */
static struct view find_gpu(struct view list, int64_t id)
{
    struct view gpu = view_of("");
    int64_t count = 0;
    while (proto_take_repeated(&list, INFO_GPUS, &gpu)) {
        if (count++ == id || id == PERFETTO_ANY_GPU)
            return gpu;
    }
    return count == 1 ? gpu : view_of("");
}

bool perfetto_name_device(struct perfetto *reader, int64_t id, struct error *err)
{
    struct view gpu = find_gpu(view_of_buffer(&reader->gpu_info), id);
    struct view name = proto_bytes_in(gpu, GPU_NAME);
    if (!set_field(reader, "gpu", name.size ? name : proto_bytes_in(gpu, GPU_MODEL), err))
        return false;
    for (struct view extra; proto_take_repeated(&gpu, GPU_EXTRA, &extra);) {
        if (view_is(proto_bytes_in(extra, PAIR_KEY), "driver_version"))
            return set_field(reader, "driver", proto_bytes_in(extra, PAIR_TEXT), err);
    }
    return true;
}
