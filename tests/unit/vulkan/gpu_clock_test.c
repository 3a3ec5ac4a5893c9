#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "clients/vulkan/gpu_clock.h"

#define SECOND INT64_C(1000000000)
#define TRIP (INT64_C(1) << 36) /* of the smallest counter that Vulkan allows */

static struct gpu_window second_from(uint32_t bits, int64_t from_ns)
{
    return (struct gpu_window){bits, from_ns, from_ns + SECOND};
}

static void a_duration_holds_across_the_counters_end(void **state)
{
    (void)state;
    const struct gpu_clock clock = {.tick_ns = 62.5};
    assert_int_equal(gpu_clock_duration(&clock, second_from(36, 1), TRIP - 6, 10), 1000);
    assert_int_equal(gpu_clock_duration(&clock, second_from(64, 1), UINT64_MAX - 5, 10), 1000);
    assert_int_equal(gpu_clock_duration(&clock, second_from(36, 1), 5 * TRIP, 16), 1000);
}

static void an_impossible_or_ambiguous_duration_is_lost(void **state)
{
    (void)state;
    const struct gpu_clock clock = {.tick_ns = 1};
    assert_int_equal(gpu_clock_duration(&clock, second_from(36, 1), 11, 10), GEAR_LOST);
    assert_int_equal(gpu_clock_duration(&clock, second_from(64, 1), 11, 10), GEAR_LOST);
    assert_int_equal(gpu_clock_duration(&clock, second_from(64, 1), 0, 2 * SECOND), GEAR_LOST);
    assert_int_equal(gpu_clock_duration(&clock, (struct gpu_window){36, 0, TRIP}, 0, 9), GEAR_LOST);
    assert_int_equal(gpu_clock_duration(&clock, (struct gpu_window){64, 0, TRIP}, 0, 9), 9);
}

static void a_start_is_found_after_any_number_of_trips(void **state)
{
    (void)state;
    for (int64_t since_ns = -3 * SECOND; since_ns < 5 * TRIP; since_ns += 7 * SECOND + 1) {
        struct gpu_clock clock = {.tick_ns = 1, .anchor_ticks = TRIP - 9, .anchor_ns = 10 * SECOND};
        int64_t true_ns = clock.anchor_ns + since_ns;
        uint64_t ticks = (clock.anchor_ticks + (uint64_t)since_ns) % TRIP;
        assert_int_equal(gpu_clock_time(&clock, second_from(36, true_ns - 500), ticks), true_ns);
    }
}

/* NVIDIA's counter is the time since 1970, which a double cannot hold to the nanosecond. */
static void a_large_counter_loses_no_precision(void **state)
{
    (void)state;
    const uint64_t now = UINT64_C(1800000000) * SECOND;
    struct gpu_clock clock = {.tick_ns = 1, .anchor_ticks = now, .anchor_ns = 10 * SECOND};
    assert_int_equal(gpu_clock_time(&clock, second_from(64, 10 * SECOND), now + 1),
                     10 * SECOND + 1);
    assert_int_equal(gpu_clock_time(&clock, second_from(64, 9 * SECOND), now - 1), 10 * SECOND - 1);
}

static void a_clock_with_no_anchor_or_a_wrong_one_starts_at_the_submit(void **state)
{
    (void)state;
    struct gpu_clock clock = {.tick_ns = 2};
    assert_int_equal(gpu_clock_time(&clock, second_from(64, SECOND), 700), SECOND);
    assert_int_equal(gpu_clock_time(&clock, second_from(64, SECOND), 750), SECOND + 100);
    assert_int_equal(gpu_clock_time(&clock, second_from(64, 60 * SECOND), 800), 60 * SECOND);
    assert_int_equal(gpu_clock_time(&clock, second_from(64, 60 * SECOND), 801), 60 * SECOND + 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_duration_holds_across_the_counters_end),
        cmocka_unit_test(an_impossible_or_ambiguous_duration_is_lost),
        cmocka_unit_test(a_start_is_found_after_any_number_of_trips),
        cmocka_unit_test(a_large_counter_loses_no_precision),
        cmocka_unit_test(a_clock_with_no_anchor_or_a_wrong_one_starts_at_the_submit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
