#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "clients/cli/typed.h"
#include "common/buffer.h"

static void a_threshold_is_a_percentage_or_a_fraction(void **state)
{
    (void)state;
    static const char *const SPELLINGS[] = {"2%", "0.02", "2.0 %", ".02", "2e-2"};
    for (size_t i = 0; i < COUNT_OF(SPELLINGS); i++) {
        double fraction = 0;
        assert_true(typed_threshold(SPELLINGS[i], &fraction, &(struct error){0}));
        assert_true(fabs(fraction - 0.02) < 1e-15);
    }
}

static void an_unclear_threshold_is_refused(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"2", "write 2% or 0.02"}, {"1", "write 1% or 0.01"}, {"-2%", "like 2%"},
        {"", "like 2%"},           {"nan", "like 2%"},        {"2,5%", "like 2%"},
        {"2ms", "like 2%"},        {"100%", "most is 99%"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        struct error err;
        assert_false(typed_threshold(CASES[i][0], &(double){0}, &err));
        assert_non_null(strstr(err.message, CASES[i][1]));
    }
}

static void figures_are_read_exactly(void **state)
{
    (void)state;
    static const char *const CASES[][3] = {
        {"a=2.7,2.5,3.0ms", NULL, "{\"name\":\"a\",\"durations\":[2700000,2500000,3000000]}"},
        {"a=900µs, 1.1 ms", "s", "{\"name\":\"a\",\"durations\":[900000,1100000]}"},
        {"n=4 taps=0.047", "ms", "{\"name\":\"n=4 taps\",\"durations\":[47000]}"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        json_t *series = NULL;
        assert_true(typed_series(CASES[i][0], CASES[i][1], &series, &(struct error){0}));
        char *text = json_dumps(series, JSON_COMPACT);
        assert_string_equal(text, CASES[i][2]);
        free(text);
        json_decref(series);
    }
}

static void unclear_figures_are_refused(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"a=2.7,2.5", "a: the unit is missing"},
        {"a=900us,950,1ms", "after the last figure only"},
        {"a=2ms,3", "after the last figure only"},
        {"a=-1ms", "\"-1ms\" is not a time"},
        {"a=1,,2ms", "\"\" is not a time"},
        {"a=1,050us", "a comma starts a new reading, here \"050us\""},
        {"a=2,05,2,5ms", "a comma starts a new reading"},
        {"a=3fps", "\"3fps\" is not a time"},
        {"a=1e30s", "too long"},
        {"2.7ms", "NAME=TIMES"},
        {"=2ms", "NAME=TIMES"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        struct error err;
        json_t *series = NULL;
        assert_false(typed_series(CASES[i][0], NULL, &series, &err));
        assert_non_null(strstr(err.message, CASES[i][1]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_threshold_is_a_percentage_or_a_fraction),
        cmocka_unit_test(an_unclear_threshold_is_refused),
        cmocka_unit_test(figures_are_read_exactly),
        cmocka_unit_test(unclear_figures_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
