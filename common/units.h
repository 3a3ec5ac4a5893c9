/* units: times as people write and read them. Nothing here depends on the locale. */
#ifndef GEAR_UNITS_H
#define GEAR_UNITS_H
#include <stdint.h>

#include "common/error.h"

#define NS_PER_US INT64_C(1000)
#define NS_PER_MS INT64_C(1000000)
#define NS_PER_S INT64_C(1000000000)

/* Small enough to return, so it can be used inside a printf call: duration_text(ns).text */
struct short_text {
    char text[40];
};

/* Three significant digits in the unit that suits: "850 ns", "47.0 µs", "1.12 ms", "30.0 s". */
struct short_text duration_text(double ns);

/* RFC 3339 in UTC, with as many decimals as the time needs. */
struct short_text timestamp_text(int64_t unix_ns);

/* Reads "2026-03-01T12:00:00.5+01:00". A space may stand for the T. Without a zone it is UTC. */
bool timestamp_parse(const char *text, int64_t *unix_ns, struct error *err);

#endif
