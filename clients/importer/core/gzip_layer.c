#define ZLIB_CONST
#include <inttypes.h>
#include <stdlib.h>
#include <zlib.h>

#include "clients/importer/core/layer.h"

#define GZIP_MAGIC "\x1F\x8B"

struct gzip_layer {
    struct layer layer;
    z_stream stream;
    bool between_members;
};

static bool inflate_some(struct gzip_layer *gzip, struct input *below, struct error *err)
{
    z_stream *stream = &gzip->stream;
    stream->next_in = (const Bytef *)below->at;
    stream->avail_in = (uInt)input_size(below);
    int status = inflate(stream, Z_NO_FLUSH);
    below->at = (const char *)stream->next_in;
    gzip->between_members = status == Z_STREAM_END;
    gzip->layer.cut_off = status == Z_BUF_ERROR;
    if (status == Z_MEM_ERROR)
        return error_memory(err);
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR)
        return error_input(err,
                           "the gzip data is damaged near byte %" PRId64 " (%s); copy or "
                           "compress the file again",
                           input_offset(below), stream->msg ? stream->msg : "no detail");
    return true;
}

static bool produce(struct layer *layer, struct input *below, struct buffer *out, size_t size,
                    struct error *err)
{
    struct gzip_layer *gzip = (struct gzip_layer *)layer;
    gzip->stream.next_out = (Bytef *)buffer_reserve(out, size);
    gzip->stream.avail_out = (uInt)size;
    if (out->failed)
        return error_memory(err);
    while (gzip->stream.avail_out == size && !layer->cut_off) {
        if (!input_need(below, 2, err))
            return false;
        /* Like gzip itself, ignore padding after the last member. */
        if (gzip->between_members && !view_starts(input_view(below), GZIP_MAGIC))
            break;
        if (gzip->between_members)
            inflateReset(&gzip->stream);
        if (!inflate_some(gzip, below, err))
            return false;
    }
    buffer_grew(out, size - gzip->stream.avail_out);
    return true;
}

static void free_layer(struct layer *layer)
{
    inflateEnd(&((struct gzip_layer *)layer)->stream);
    free(layer);
}

bool gzip_layer_open(struct view head, struct layer **out, struct error *err)
{
    *out = NULL;
    if (!view_starts(head, GZIP_MAGIC))
        return true;
    struct gzip_layer *gzip = calloc(1, sizeof *gzip);
    if (!gzip || inflateInit2(&gzip->stream, 16 + MAX_WBITS) != Z_OK) {
        free(gzip);
        return error_memory(err);
    }
    gzip->layer = (struct layer){.produce = produce, .free = free_layer};
    *out = &gzip->layer;
    return true;
}
