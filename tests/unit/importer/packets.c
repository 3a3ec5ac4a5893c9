#include "tests/unit/importer/packets.h"

#include <stdlib.h>
#include <zlib.h>
#include <zstd.h>

static void put_varint(uint64_t value, struct buffer *out)
{
    do {
        unsigned char byte = (unsigned char)((value & 0x7F) | (value > 0x7F ? 0x80 : 0));
        buffer_append(out, &byte, 1);
        value >>= 7;
    } while (value);
}

static void put_bytes(uint64_t field, struct view bytes, struct buffer *out)
{
    put_varint(field << 3 | 2, out);
    put_varint(bytes.size, out);
    buffer_append(out, bytes.bytes, bytes.size);
}

static void put_compressed(uint64_t field, struct view content, char how, struct buffer *out)
{
    uLongf size = content.size + content.size / 8 + 256;
    char *packed = malloc(size);
    if (how == 'z')
        compress2((Bytef *)packed, &size, (const Bytef *)content.bytes, content.size, 1);
    else
        size = ZSTD_compress(packed, size, content.bytes, content.size, 1);
    put_bytes(field, (struct view){packed, size}, out);
    free(packed);
}

static const char *put_number(uint64_t field, const char *text, struct buffer *out)
{
    char *end;
    long long whole = strtoll(text, &end, 10);
    assert_ptr_not_equal(end, text);
    put_varint(field << 3 | (*end == '.'), out);
    if (*end != '.') {
        put_varint((uint64_t)whole, out);
        return end;
    }
    double real = strtod(text, &end);
    buffer_append(out, &real, sizeof real);
    return end;
}

static const char *put_fields(const char *text, struct buffer *out);

static const char *put_value(uint64_t field, const char *text, struct buffer *out)
{
    if (*text == '\'') {
        size_t size = strcspn(text + 1, "'");
        put_bytes(field, (struct view){text + 1, size}, out);
        return text + size + 2;
    }
    if (!strchr("{zs", *text))
        return put_number(field, text, out);
    struct buffer inner = {0};
    const char *end = put_fields(strchr(text, '{') + 1, &inner);
    assert_int_equal(*end, '}');
    if (*text == '{')
        put_bytes(field, view_of_buffer(&inner), out);
    else
        put_compressed(field, view_of_buffer(&inner), *text, out);
    buffer_free(&inner);
    return end + 1;
}

static const char *put_fields(const char *text, struct buffer *out)
{
    for (text += strspn(text, " "); *text && *text != '}'; text += strspn(text, " ")) {
        uint64_t field = *text == '{' ? 1 : strtoull(text, NULL, 10);
        text = put_value(field, *text == '{' ? text : strchr(text, ':') + 1, out);
    }
    return text;
}

void packets_write(const char *text, struct buffer *out)
{
    assert_string_equal(put_fields(text, out), "");
}

void packets_compress(struct view content, char how, struct buffer *out)
{
    struct buffer packet = {0};
    put_compressed(how == 'z' ? 50 : 133, content, how, &packet);
    put_bytes(1, view_of_buffer(&packet), out);
    buffer_free(&packet);
}

const char *imported_packets(const char *text, const char *settings)
{
    struct buffer trace = {0};
    packets_write(text, &trace);
    const char *run = imported_bytes(view_of_buffer(&trace), settings);
    buffer_free(&trace);
    return run;
}
