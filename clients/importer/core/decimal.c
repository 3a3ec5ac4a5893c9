#include "clients/importer/core/decimal.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_EXPONENT = 9999
};

static const uint64_t POWERS[] = {
    1U,
    10U,
    100U,
    1000U,
    10000U,
    100000U,
    1000000U,
    10000000U,
    100000000U,
    1000000000U,
    10000000000U,
    100000000000U,
    1000000000000U,
    10000000000000U,
    100000000000000U,
    1000000000000000U,
    10000000000000000U,
    100000000000000000U,
    1000000000000000000U,
    10000000000000000000U,
};

static bool is_digit(const char *at, const char *end)
{
    return at < end && *at >= '0' && *at <= '9';
}

static inline const char *take_digits(const char *at, const char *end, bool fraction,
                                      struct decimal *value)
{
    const char *first = at;
    uint64_t digits = value->digits;
    for (; is_digit(at, end) && digits < POWERS[18]; at++)
        digits = 10 * digits + (uint64_t)(*at - '0');
    value->digits = digits;
    value->exponent -= fraction ? (int)(at - first) : 0;
    for (; is_digit(at, end); at++)
        value->exponent += !fraction;
    return at;
}

static const char *take_exponent(const char *start, const char *end, int *exponent)
{
    const char *at = start + 1;
    bool negative = at < end && *at == '-';
    at += at < end && (*at == '-' || *at == '+');
    if (!is_digit(at, end))
        return start;
    int size = 0;
    for (; is_digit(at, end); at++)
        size = size > MAX_EXPONENT ? size : 10 * size + (*at - '0');
    *exponent += negative ? -size : size;
    return at;
}

size_t decimal_read(struct view text, struct decimal *out)
{
    const char *at = text.bytes, *end = at + text.size;
    struct decimal value = {.negative = at < end && *at == '-'};
    at += at < end && (*at == '-' || *at == '+');
    if (!is_digit(at, end) && !(at < end && *at == '.' && is_digit(at + 1, end)))
        return 0;
    at = take_digits(at, end, false, &value);
    if (at < end && *at == '.')
        at = take_digits(at + 1, end, true, &value);
    if (at < end && (*at == 'e' || *at == 'E'))
        at = take_exponent(at, end, &value.exponent);
    *out = value.digits ? value : (struct decimal){0};
    return (size_t)(at - text.bytes);
}

bool decimal_parse(struct view text, struct decimal *out)
{
    return text.size > 0 && decimal_read(text, out) == text.size;
}

bool decimal_scale(struct decimal value, int power, int64_t *out)
{
    int exponent = value.exponent + power;
    uint64_t size = 0;
    if (exponent >= 0 && value.digits) {
        if (exponent >= (int)COUNT_OF(POWERS) ||
            __builtin_mul_overflow(value.digits, POWERS[exponent], &size))
            return false;
    } else if (exponent < 0 && -exponent < (int)COUNT_OF(POWERS)) {
        uint64_t divisor = POWERS[-exponent];
        size = value.digits / divisor + (value.digits % divisor >= divisor / 2);
    }
    if (size > INT64_MAX)
        return false;
    *out = value.negative ? -(int64_t)size : (int64_t)size;
    return true;
}

bool decimal_whole(struct decimal value, int64_t *out)
{
    if (value.exponent < 0 &&
        (-value.exponent >= (int)COUNT_OF(POWERS) || value.digits % POWERS[-value.exponent]))
        return false;
    return decimal_scale(value, 0, out);
}

double decimal_real(struct decimal value)
{
    double size;
    if (value.digits < UINT64_C(1) << 53 && value.exponent <= 0 && value.exponent > -16) {
        size = (double)value.digits / (double)POWERS[-value.exponent]; /* both are exact */
    } else {
        char text[40]; /* it has no decimal point, which would depend on the locale */
        snprintf(text, sizeof text, "%llue%d", (unsigned long long)value.digits, value.exponent);
        size = strtod(text, NULL);
    }
    return value.negative ? -size : size;
}

enum time_unit time_unit_named(struct view name)
{
    if (view_among(name, "ns|nsec|nanos|nanosecond|nanoseconds"))
        return UNIT_NS;
    if (view_among(name, "us|µs|μs|usec|µsec|μsec|micros|microsecond|microseconds"))
        return UNIT_US;
    if (view_among(name, "ms|msec|millis|millisecond|milliseconds"))
        return UNIT_MS;
    return view_among(name, "s|sec|secs|second|seconds") ? UNIT_S : UNIT_UNKNOWN;
}
