#include "clients/importer/run_file/numbers.h"

/* Each is a byte for the sign and the exponent, then the digits as a varint. Past this exponent,
 * a time is zero or out of range whatever its unit. */
enum {
    MAX_EXPONENT = 60,
    NULL_BYTE = 255,
    MOST_BYTES = 11,
};

static unsigned char *put(unsigned char *out, struct decimal value)
{
    int exponent = value.exponent < -MAX_EXPONENT ? -MAX_EXPONENT : value.exponent;
    exponent = exponent > MAX_EXPONENT ? MAX_EXPONENT : exponent;
    *out++ = (unsigned char)(2 * (exponent + MAX_EXPONENT) + value.negative);
    for (; value.digits >= 0x80; value.digits >>= 7)
        *out++ = (unsigned char)(value.digits | 0x80);
    *out++ = (unsigned char)value.digits;
    return out;
}

void numbers_add(struct numbers *numbers, const struct decimal *values, size_t count)
{
    unsigned char *start = (unsigned char *)buffer_reserve(&numbers->packed, count * MOST_BYTES);
    if (!start)
        return;
    unsigned char *end = start;
    for (size_t i = 0; i < count; i++)
        end = put(end, values[i]);
    buffer_grew(&numbers->packed, (size_t)(end - start));
    numbers->count += count;
}

void numbers_add_null(struct numbers *numbers)
{
    buffer_append(&numbers->packed, &(unsigned char){NULL_BYTE}, 1);
    numbers->count++;
}

static const unsigned char *take_digits(const unsigned char *at, uint64_t *out)
{
    uint64_t digits = 0;
    unsigned shift = 0;
    for (; *at >= 0x80; shift += 7)
        digits |= (uint64_t)(*at++ & 0x7F) << shift;
    *out = digits | (uint64_t)*at << shift;
    return at + 1;
}

static bool scale(struct decimal value, int power, int64_t *out)
{
    if (value.exponent + power == 0 && !value.negative) {
        *out = (int64_t)value.digits;
        return value.digits <= MODEL_MAX_VALUE;
    }
    return decimal_scale(value, power, out) && *out <= MODEL_MAX_VALUE && *out >= -MODEL_MAX_VALUE;
}

size_t numbers_take(struct numbers *numbers, int power, int64_t for_null, int64_t *out,
                    size_t count)
{
    const unsigned char *start = (const unsigned char *)numbers->packed.bytes;
    const unsigned char *at = start + numbers->read_bytes;
    for (size_t i = 0; i < count; i++) {
        unsigned char byte = *at++;
        out[i] = for_null;
        if (byte == NULL_BYTE)
            continue;
        struct decimal value = {.exponent = byte / 2 - MAX_EXPONENT, .negative = byte % 2};
        at = take_digits(at, &value.digits);
        if (!scale(value, power, &out[i]))
            return i;
    }
    numbers->read_bytes = (size_t)(at - start);
    return count;
}
