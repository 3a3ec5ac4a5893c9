#define ZLIB_CONST
#include "tests/unit/importer/gzip.h"

void append_gzip(struct buffer *out, struct view content, int level)
{
    z_stream stream = {.next_in = (const Bytef *)content.bytes, .avail_in = (uInt)content.size};
    assert_int_equal(deflateInit2(&stream, level, Z_DEFLATED, 16 + MAX_WBITS, 8, 0), Z_OK);
    stream.avail_out = (uInt)deflateBound(&stream, content.size);
    stream.next_out = (Bytef *)buffer_reserve(out, stream.avail_out);
    assert_int_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
    buffer_grew(out, stream.total_out);
    deflateEnd(&stream);
}
