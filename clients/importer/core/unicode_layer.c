#include <stdlib.h>

#include "clients/importer/core/layer.h"

struct encoding {
    size_t width;
    bool big_endian;
};

struct unicode_layer {
    struct layer layer;
    struct encoding encoding;
};

static unsigned unit_at(struct encoding encoding, const char *bytes)
{
    unsigned unit = 0;
    for (size_t i = 0; i < encoding.width; i++)
        unit = unit << 8 | (unsigned char)bytes[encoding.big_endian ? i : encoding.width - 1 - i];
    return unit;
}

static unsigned take_code_point(struct encoding encoding, struct input *below)
{
    unsigned high = unit_at(encoding, below->at);
    below->at += encoding.width;
    if (high < 0xD800 || high > 0xDBFF || input_size(below) < encoding.width)
        return high;
    unsigned low = unit_at(encoding, below->at);
    if (low < 0xDC00 || low > 0xDFFF)
        return high;
    below->at += encoding.width;
    return 0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00);
}

static bool produce(struct layer *layer, struct input *below, struct buffer *out, size_t size,
                    struct error *err)
{
    struct encoding encoding = ((struct unicode_layer *)layer)->encoding;
    for (size_t goal = out->size + size; out->size < goal && !out->failed;) {
        if (!input_need(below, 2 * encoding.width, err))
            return false;
        if (input_size(below) < encoding.width)
            break;
        append_code_point(out, take_code_point(encoding, below));
    }
    return true;
}

/* Without a byte order mark, wide text shows by opening with four ASCII characters. */
static bool opens_with(struct view head, struct encoding encoding)
{
    if (head.size >= encoding.width && unit_at(encoding, head.bytes) == 0xFEFF)
        return true;
    if (head.size < 4 * encoding.width)
        return false;
    for (size_t i = 0; i < 4; i++) {
        unsigned unit = unit_at(encoding, head.bytes + i * encoding.width);
        if (unit < (i == 0 ? ' ' : '\t') || unit > '~')
            return false;
    }
    return true;
}

static void free_layer(struct layer *layer)
{
    free(layer);
}

bool unicode_layer_open(struct view head, struct layer **out, struct error *err)
{
    static const struct encoding ENCODINGS[] = {{4, false}, {4, true}, {2, false}, {2, true}};
    *out = NULL;
    for (size_t i = 0; i < COUNT_OF(ENCODINGS) && !*out; i++) {
        if (!opens_with(head, ENCODINGS[i]))
            continue;
        struct unicode_layer *unicode = malloc(sizeof *unicode);
        if (!unicode)
            return error_memory(err);
        *unicode = (struct unicode_layer){{.produce = produce, .free = free_layer}, ENCODINGS[i]};
        *out = &unicode->layer;
    }
    return true;
}
