#include "clients/importer/run_file/numbers.h"

/* Each is a byte for the sign and the exponent, then the digits as a varint. Past this exponent,
 * a time is zero or out of range whatever its unit. */
enum {
    MAX_EXPONENT = 60,
    NULL_BYTE = 255,
};

void numbers_add(struct numbers *numbers, const struct decimal *value)
{
    unsigned char bytes[11] = {NULL_BYTE};
    size_t size = 1;
    if (value) {
        int exponent = value->exponent < -MAX_EXPONENT ? -MAX_EXPONENT : value->exponent;
        exponent = exponent > MAX_EXPONENT ? MAX_EXPONENT : exponent;
        bytes[0] = (unsigned char)(2 * (exponent + MAX_EXPONENT) + value->negative);
        uint64_t digits = value->digits;
        for (; digits >= 0x80; digits >>= 7)
            bytes[size++] = (unsigned char)(digits | 0x80);
        bytes[size++] = (unsigned char)digits;
    }
    buffer_append(&numbers->packed, bytes, size);
    numbers->count++;
}

bool numbers_next(struct numbers *numbers, struct decimal *out)
{
    const unsigned char *bytes = (const unsigned char *)numbers->packed.bytes;
    unsigned char byte = bytes[numbers->read_bytes++];
    if (byte == NULL_BYTE)
        return false;
    *out = (struct decimal){.exponent = byte / 2 - MAX_EXPONENT, .negative = byte % 2};
    unsigned shift = 0;
    do {
        byte = bytes[numbers->read_bytes++];
        out->digits |= (uint64_t)(byte & 0x7F) << shift;
        shift += 7;
    } while (byte >= 0x80);
    return true;
}
