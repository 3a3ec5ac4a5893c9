#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "clients/overlay/core/rolling.h"

static int set_up(void **state)
{
    return (*state = calloc(1, rolling_bytes())) ? 0 : -1;
}

static int tear_down(void **state)
{
    free(*state);
    return 0;
}

static void figures_cover_only_the_latest_frames(void **state)
{
    for (int frame = 0; frame < 1000; frame++)
        rolling_add(*state, CORE_MAX_SERIES, frame, 2 * (1000 - frame));

    const struct rolling_summary *summary = rolling_summarize(*state, CORE_MAX_SERIES);
    assert_int_equal(summary->count, 120);
    assert_int_equal(summary->last_frame, 999);
    assert_int_equal(summary->mean_ns, 121);
    assert_int_equal(summary->p95_ns, 2 * 114);
    assert_int_equal(summary->max_ns, 240);
    assert_int_equal(summary->costs_ns[0], 240);
    assert_int_equal(summary->costs_ns[119], 2);
}

static void samples_of_a_frame_add_up_in_any_order(void **state)
{
    const double frames[] = {5, 7, 6, 5, 7, 4};
    for (size_t i = 0; i < 6; i++)
        rolling_add(*state, 1, frames[i], frames[i]);

    const struct rolling_summary *summary = rolling_summarize(*state, 1);
    assert_int_equal(summary->count, 4);
    assert_memory_equal(summary->costs_ns, ((double[]){4, 10, 6, 14}), 4 * sizeof(double));
}

static void a_frame_with_a_lost_reading_is_left_out_but_a_zero_counts(void **state)
{
    rolling_add(*state, 1, 0, 0);
    rolling_add(*state, 1, 1, 10);
    rolling_add(*state, 1, 2, 10);
    rolling_add(*state, 1, 2, -1);
    rolling_add(*state, 1, 3, INFINITY);

    const struct rolling_summary *summary = rolling_summarize(*state, 1);
    assert_int_equal(summary->count, 2);
    assert_int_equal(summary->mean_ns, 5);
    assert_int_equal(summary->last_frame, 3);
}

static void samples_outside_frames_stand_alone(void **state)
{
    rolling_add(*state, 1, -1, 4);
    rolling_add(*state, 1, NAN, 8);
    assert_int_equal(rolling_summarize(*state, 1)->mean_ns, 6);
}

static void an_unknown_series_has_no_figures(void **state)
{
    const uint32_t unknown[] = {0, CORE_MAX_SERIES + 1, UINT32_MAX};
    for (size_t i = 0; i < 3; i++) {
        rolling_add(*state, unknown[i], 0, 1);
        const struct rolling_summary *summary = rolling_summarize(*state, unknown[i]);
        assert_true(summary->count == 0 && summary->last_frame == -1 && isnan(summary->mean_ns));
    }
}

static void costs_by_frame_tell_a_lost_reading_from_no_work(void **state)
{
    rolling_add(*state, 1, 9, 1);
    rolling_add(*state, 1, 10, 5);
    rolling_add(*state, 1, 12, -1);
    rolling_add(*state, 1, 10 + ROLLING_FRAMES, 7);

    const double *costs_ns = rolling_by_frame(*state, 1, 10);
    assert_memory_equal(costs_ns, ((double[]){5, 0}), 2 * sizeof(double));
    assert_true(isnan(costs_ns[2]));
    assert_true(costs_ns[ROLLING_FRAMES - 1] == 0);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(figures_cover_only_the_latest_frames),
        TEST(samples_of_a_frame_add_up_in_any_order),
        TEST(a_frame_with_a_lost_reading_is_left_out_but_a_zero_counts),
        TEST(samples_outside_frames_stand_alone),
        TEST(costs_by_frame_tell_a_lost_reading_from_no_work),
        TEST(an_unknown_series_has_no_figures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
