/* quick: finds the ends of plain JSON values in an input's window, whose padding stops every loop.
 * These are the scanner's fast paths. On anything unusual, the window's end included, they give
 * NULL, and the scanner takes its careful way over the same bytes. */
#ifndef GEAR_QUICK_H
#define GEAR_QUICK_H
#include <stdint.h>

#include "clients/importer/core/decimal.h"

/* The first quote, backslash or control byte, found eight bytes at a time. */
static inline const char *quick_string_end(const char *at)
{
    const uint64_t ones = UINT64_C(0x0101010101010101);
    for (;; at += sizeof ones) {
        uint64_t word;
        memcpy(&word, at, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
        word = __builtin_bswap64(word);
#endif
        uint64_t borrows =
            ((word ^ ones * '"') - ones) | ((word ^ ones * '\\') - ones) | (word - ones * ' ');
        uint64_t found = borrows & ~word & ones * 0x80;
        if (found)
            return at + (unsigned)__builtin_ctzll(found) / 8;
    }
}

static inline bool quick_ends_value(char byte)
{
    return byte == ',' || byte == '}' || byte == ']' || byte == '\n';
}

/* A string without escapes, or digits with a point. Gives its text, and returns what follows. */
static inline const char *quick_scalar(const char *at, struct view *text)
{
    at += *at == ' ';
    const char *end = at;
    if (*at == '"') {
        end = quick_string_end(at + 1);
        *text = (struct view){at + 1, (size_t)(end - at - 1)};
        return *end == '"' ? end + 1 : NULL;
    }
    if (*at == '.')
        return NULL;
    while ((*end >= '0' && *end <= '9') || *end == '.')
        end++;
    *text = (struct view){at, (size_t)(end - at)};
    return end > at && quick_ends_value(*end) ? end : NULL;
}

static inline const char *quick_digits(const char *at, uint64_t *sum)
{
    for (unsigned digit; (digit = (unsigned)(unsigned char)*at - '0') <= 9; at++)
        *sum = 10 * *sum + digit;
    return at;
}

/* After any indentation, a number with no sign or exponent, and few enough digits to need no care.
 */
static inline const char *quick_decimal(const char *at, struct decimal *value)
{
    enum {
        MAX_BYTES = 19
    };
    while (*at == ' ' || *at == '\n')
        at++;
    uint64_t digits = 0;
    const char *point = quick_digits(at, &digits);
    const char *end = *point == '.' ? quick_digits(point + 1, &digits) : point;
    *value = (struct decimal){digits, end > point && digits ? (int)(point + 1 - end) : 0, false};
    return point > at && end - at <= MAX_BYTES && quick_ends_value(*end) ? end : NULL;
}

/* A whole number without a sign that is small enough to need no care. */
static inline const char *quick_integer(const char *at, uint64_t *value)
{
    enum {
        MAX_DIGITS = 18
    };
    at += *at == ' ';
    uint64_t sum = 0;
    const char *end = quick_digits(at, &sum);
    *value = sum;
    return end > at && end - at <= MAX_DIGITS && quick_ends_value(*end) ? end : NULL;
}

/* What follows any value. Inside brackets it checks little more than that they balance. */
const char *quick_value_end(const char *at);

#endif
