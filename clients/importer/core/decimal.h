/* decimal: numbers from text, exactly. A double cannot hold epoch microseconds to the nanosecond,
 * so times never pass through one. Nothing here depends on the locale. */
#ifndef GEAR_DECIMAL_H
#define GEAR_DECIMAL_H
#include <stdint.h>

#include "clients/importer/core/view.h"

/* No clock that counts from boot gets this far, so a later time is a Unix time. */
#define YEAR_2001_UNIX_NS INT64_C(978307200000000000)

/* The value is digits × 10^exponent. Digits past the 19th are dropped. */
struct decimal {
    uint64_t digits;
    int exponent;
    bool negative; /* never for zero */
};

/* The power of ten that turns each unit into nanoseconds. */
enum time_unit {
    UNIT_UNKNOWN = -1,
    UNIT_NS = 0,
    UNIT_US = 3,
    UNIT_MS = 6,
    UNIT_S = 9,
};

/* Reads the number that `text` opens with, such as "-12", "+.5" or "1.5E-3". Returns how many
 * bytes that took, or 0 if there is none. */
size_t decimal_read(struct view text, struct decimal *out);

/* The same, where the number must be all of the text. */
bool decimal_parse(struct view text, struct decimal *out);

/* The value × 10^power, rounded to the nearest. False if that does not fit. */
bool decimal_scale(struct decimal value, int power, int64_t *out);

/* False if it has a fraction, or does not fit. */
bool decimal_whole(struct decimal value, int64_t *out);

double decimal_real(struct decimal value);

/* Knows "ms", "µs", "msec", "seconds" and the like, in any case. */
enum time_unit time_unit_named(struct view name);

#endif
