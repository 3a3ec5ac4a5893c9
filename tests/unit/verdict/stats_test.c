#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "common/buffer.h"
#include "daemon/analysis/stats.h"

static void select_agrees_with_sorting_whatever_the_ties(void **state)
{
    (void)state;
    enum {
        COUNT = 257
    };
    for (size_t distinct = 1; distinct < 1000; distinct *= 3) {
        double values[COUNT], sorted[COUNT];
        for (size_t i = 0; i < COUNT; i++)
            values[i] = (double)(i * 7919 % distinct);
        memcpy(sorted, values, sizeof values);
        stats_sort(sorted, COUNT);
        for (size_t rank = 0; rank < COUNT; rank++) {
            assert_true(stats_select(values, COUNT, rank) == sorted[rank]);
            for (size_t i = 0; i < COUNT; i++)
                assert_true(i < rank ? values[i] <= sorted[rank] : values[i] >= sorted[rank]);
        }
    }
}

static void quantiles_interpolate(void **state)
{
    (void)state;
    double values[] = {40, 10, 30, 20};
    assert_float_equal(stats_median(values, 4), 25, 1e-9);
    assert_float_equal(stats_quantile(values, 4, 0.9), 37, 1e-9);
    assert_float_equal(stats_quantile(values, 4, 1), 40, 1e-9);
    assert_true(isnan(stats_median(values, 0)));
}

static void t_quantiles_match_the_tables(void **state)
{
    (void)state;
    static const double TABLE[][3] = {
        {0.975, 1, 12.7062},  {0.975, 2, 4.30265},    {0.975, 10, 2.22814},       {0.5, 3, 0},
        {0.005, 5, -4.03214}, {0.975, 1000, 1.96234}, {0.975, INFINITY, 1.95996}, {0.6, 4, 0.27072},
    };
    for (size_t i = 0; i < COUNT_OF(TABLE); i++)
        assert_true(fabs(stats_t_quantile(TABLE[i][0], TABLE[i][1]) - TABLE[i][2]) < 1e-4);
}

static int64_t step_of(int64_t *durations_ns, size_t count)
{
    return stats_timestamp_step(&(struct samples){.count = count, .durations_ns = durations_ns});
}

static void the_step_shows_through_zeros_and_lost_readings(void **state)
{
    (void)state;
    assert_int_equal(step_of((int64_t[]){0, DURATION_LOST, 131072, 196608}, 4), 65536);
    assert_int_equal(step_of((int64_t[]){0, 65536, 0}, 3), 65536);
    assert_int_equal(step_of((int64_t[]){5000, 5000, 5000}, 3), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(select_agrees_with_sorting_whatever_the_ties),
        cmocka_unit_test(quantiles_interpolate),
        cmocka_unit_test(t_quantiles_match_the_tables),
        cmocka_unit_test(the_step_shows_through_zeros_and_lost_readings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
