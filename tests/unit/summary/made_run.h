/* made_run: builds runs with a known truth, and reads their summaries as the API gives them. */
#ifndef GEAR_MADE_RUN_H
#define GEAR_MADE_RUN_H
#include <jansson.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "common/samples.h"
#include "common/units.h"
#include "daemon/analysis/summary.h"

#define ROOT SERIES_NO_PARENT
#define TIMED (COLUMN_STARTS | COLUMN_FRAMES)
#define US NS_PER_US
#define MS NS_PER_MS
#define TEST(name) static void name(void **state __attribute__((unused)))

/* `columns` are those that the series has; add_sample's other arguments are dropped. */
size_t add_series(struct run *run, const char *name, enum kind kind, size_t parent,
                  unsigned columns);
void set_track(struct run *run, size_t series, const char *track);
void add_sample(struct run *run, size_t series, int64_t frame, int64_t start_ns,
                int64_t duration_ns);
void add_reading(struct run *run, int64_t start_ns, enum state_field field, double value);

/* Frees the run. The reply lives until the next call. */
json_t *summarise(struct run *run);

/* Paths are like "series.0.total_ns". `at` gives NULL for what is absent; the others fail. */
json_t *at(json_t *reply, const char *path);
double number_at(json_t *reply, const char *path);
const char *text_at(json_t *reply, const char *path);
json_t *finding(json_t *reply, const char *type); /* the first of that type, or NULL */

#define assert_number(reply, path, expected) assert_near(reply, path, expected, 1e-6)
#define assert_near(reply, path, expected, margin)                                                 \
    check_near(reply, path, (double)(expected), (double)(margin))
#define assert_unknown(reply, path) assert_true(json_is_null(at(reply, path)))
#define assert_text(reply, path, expected) assert_string_equal(text_at(reply, path), expected)
void check_near(json_t *reply, const char *path, double expected, double margin);
void assert_says(json_t *reply, const char *type, const char *words);
void assert_no_finding(json_t *reply, const char *type);

double uniform(uint64_t *seed);
double normal(uint64_t *seed);

#endif
