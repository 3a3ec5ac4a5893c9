#include "clients/importer/perfetto/unpack.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

enum {
    STEP_BYTES = 128 << 10,
    ZLIB_OR_GZIP = MAX_WBITS + 32,
};

bool perfetto_unpack_zlib(struct view packed, size_t limit, struct buffer *out)
{
    z_stream stream = {.next_in = (const Bytef *)packed.bytes, .avail_in = (uInt)packed.size};
    int status = inflateInit2(&stream, ZLIB_OR_GZIP);
    while (status == Z_OK && out->size <= limit) {
        stream.next_out = (Bytef *)buffer_reserve(out, STEP_BYTES);
        if (!stream.next_out)
            break;
        stream.avail_out = STEP_BYTES;
        status = inflate(&stream, Z_NO_FLUSH);
        buffer_grew(out, STEP_BYTES - stream.avail_out);
    }
    out->failed = out->failed || status == Z_MEM_ERROR;
    inflateEnd(&stream);
    return status == Z_STREAM_END;
}

bool perfetto_unpack_zstd(struct view packed, size_t limit, struct buffer *out)
{
    ZSTD_DCtx *context = ZSTD_createDCtx();
    ZSTD_inBuffer in = {packed.bytes, packed.size, 0};
    bool whole = false;
    out->failed = out->failed || !context;
    while (!whole && !out->failed && out->size <= limit) {
        ZSTD_outBuffer step = {buffer_reserve(out, STEP_BYTES), STEP_BYTES, 0};
        if (!step.dst)
            break;
        size_t wanted = ZSTD_decompressStream(context, &step, &in);
        if (ZSTD_isError(wanted))
            break;
        buffer_grew(out, step.pos);
        whole = wanted == 0 && in.pos == in.size;
        if (in.pos == in.size && step.pos < step.size)
            break;
    }
    ZSTD_freeDCtx(context);
    return whole;
}
