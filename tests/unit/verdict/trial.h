/* trial: a comparison under test, read through the JSON that the API gives. */
#ifndef GEAR_TEST_TRIAL_H
#define GEAR_TEST_TRIAL_H
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <jansson.h>

#include "daemon/analysis/compare.h"
#include "tests/unit/verdict/simulate.h"

enum {
    TRIAL_MAX_RUNS = 24,
};

/* Zero is an empty trial with the default threshold. It owns its runs and its reply. */
struct trial {
    struct run baseline[TRIAL_MAX_RUNS], candidate[TRIAL_MAX_RUNS], history[TRIAL_MAX_RUNS];
    size_t baseline_count, candidate_count, history_count;
    struct dice dice;
    bool force, sequential;
    int64_t from_ns, to_ns; /* 0 leaves an end open */
    json_t *reply;
};

/* Each adds a simulated run and returns it. */
struct run *trial_baseline(struct trial *trial, struct script script);
struct run *trial_candidate(struct trial *trial, struct script script);
struct run *trial_history(struct trial *trial, struct script script);

/* Adds a quiet 600-frame run with probes to each side. Each pass takes 1 ms. */
void trial_twins(struct trial *trial, size_t passes);

/* Adds a series of one cost in every `every`th frame of 600. */
struct series *run_add_steady(struct run *run, const char *name, enum kind kind, int64_t ns,
                              int64_t every);

/* Compares, and returns the reply's first row. */
json_t *trial_compare(struct trial *trial);
json_t *trial_row(const struct trial *trial, const char *name);

/* Frees the runs and the reply. The dice roll on. */
void trial_clear(struct trial *trial);

/* cmocka's set-up and tear-down, which make *state a trial. */
int trial_open(void **state);
int trial_close(void **state);
#define TRIAL_TEST(test) cmocka_unit_test_setup_teardown(test, trial_open, trial_close)

double number_at(const json_t *object, const char *key); /* NAN for null; it must exist */
const char *text_at(const json_t *object, const char *key);
bool covers(const json_t *row, double truth);

/* Whether the value, a text or a list of texts, contains these words. */
bool mentions(const json_t *object, const char *key, const char *words);

#define assert_verdict(object, verdict) assert_string_equal(text_at(object, "verdict"), verdict)
#define assert_evidence(row, evidence) assert_string_equal(text_at(row, "evidence"), evidence)
#define assert_near(value, expected, margin) assert_float_equal(known(value), expected, margin)
double known(double value); /* fails on NAN, which compares as near to anything */

#endif
