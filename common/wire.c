#include "common/wire.h"

static void put_fixed(uint8_t *out, uint64_t value, unsigned size)
{
    for (unsigned i = 0; i < size; i++)
        out[i] = (uint8_t)(value >> 8 * i);
}

static uint64_t get_fixed(const uint8_t *bytes, unsigned size)
{
    uint64_t value = 0;
    for (unsigned i = 0; i < size; i++)
        value |= (uint64_t)bytes[i] << 8 * i;
    return value;
}

void wire_header_write(const struct wire_header *header, uint8_t *out)
{
    for (unsigned i = 0; i < 4; i++)
        out[i] = (uint8_t)WIRE_MAGIC[i];
    out[4] = WIRE_VERSION;
    out[5] = header->type;
    out[6] = header->flags;
    out[7] = 0;
    put_fixed(out + 8, header->size, 4);
    put_fixed(out + 12, header->sequence, 4);
    put_fixed(out + 16, header->run, 8);
    put_fixed(out + 24, header->writer, 8);
}

bool wire_header_read(const void *bytes, size_t size, struct wire_header *out)
{
    const uint8_t *in = bytes;
    if (size < WIRE_HEADER_BYTES || get_fixed(in, 4) != get_fixed((const uint8_t *)WIRE_MAGIC, 4))
        return false;
    *out = (struct wire_header){
        .version = in[4],
        .type = in[5],
        .flags = in[6],
        .size = (uint32_t)get_fixed(in + 8, 4),
        .sequence = (uint32_t)get_fixed(in + 12, 4),
        .run = get_fixed(in + 16, 8),
        .writer = get_fixed(in + 24, 8),
    };
    return true;
}

struct run_id wire_id_text(uint64_t run)
{
    struct run_id id = {{0}};
    for (int i = 15; i >= 0; i--, run >>= 4)
        id.text[i] = "0123456789abcdef"[run & 15];
    return id;
}

bool wire_id_parse(const char *text, uint64_t *out)
{
    uint64_t run = 0;
    for (int i = 0; i < 16; i++) {
        int letter = text[i] | 0x20;
        if (text[i] >= '0' && text[i] <= '9')
            run = run << 4 | (uint64_t)(text[i] - '0');
        else if (letter >= 'a' && letter <= 'f')
            run = run << 4 | (uint64_t)(letter - 'a' + 10);
        else
            return false;
    }
    *out = run;
    return text[16] == '\0' && run != 0;
}
