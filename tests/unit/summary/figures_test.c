#include "tests/unit/summary/made_run.h"

TEST(figures_leave_out_lost_readings)
{
    struct run run = {0};
    size_t pass = add_series(&run, "lighting", KIND_PASS, ROOT, 0);
    const int64_t durations[] = {40, DURATION_LOST, 10, 0, 30};
    for (size_t i = 0; i < COUNT_OF(durations); i++)
        add_sample(&run, pass, 0, 0, durations[i]);
    json_t *reply = summarise(&run);
    assert_number(reply, "series.0.count", 4);
    assert_number(reply, "series.0.lost", 1);
    assert_number(reply, "series.0.total_ns", 80);
    assert_number(reply, "series.0.median_ns", 20);
    assert_number(reply, "series.0.min_ns", 0);
    assert_number(reply, "series.0.max_ns", 40);
    assert_number(reply, "series.0.per_frame_ns", 20);
    assert_number(reply, "frames", 5);
    assert_number(reply, "gpu.sum_ns", 80);
    assert_unknown(reply, "gpu.busy_ns");
    assert_unknown(reply, "duration_ns");
}

TEST(a_series_without_readings_has_unknown_figures)
{
    struct run run = {0};
    add_sample(&run, add_series(&run, "lighting", KIND_PASS, ROOT, 0), 0, 0, DURATION_LOST);
    json_t *reply = summarise(&run);
    assert_number(reply, "series.0.count", 0);
    assert_unknown(reply, "series.0.total_ns");
    assert_unknown(reply, "series.0.p99_ns");
    assert_unknown(reply, "series.0.per_frame_ns");
    assert_unknown(reply, "gpu.sum_ns");
}

TEST(an_empty_run_has_a_summary)
{
    json_t *reply = summarise(&(struct run){0});
    assert_number(reply, "frames", 0);
    assert_text(reply, "states.0.label", "unknown");
    assert_int_equal(json_array_size(at(reply, "findings")), 0);
}

TEST(cost_per_frame_counts_the_frames_that_a_pass_sat_out)
{
    struct run run = {0};
    size_t always = add_series(&run, "main", KIND_PASS, ROOT, COLUMN_FRAMES);
    size_t rare = add_series(&run, "shadow", KIND_PASS, ROOT, COLUMN_FRAMES);
    for (int64_t frame = 0; frame < 10; frame++)
        add_sample(&run, always, frame * 1000000007, 0, 100);
    add_sample(&run, rare, FRAME_NONE, 0, 9999);
    add_sample(&run, rare, 0, 0, 300);
    add_sample(&run, rare, 0, 0, DURATION_LOST);
    json_t *reply = summarise(&run);
    assert_number(reply, "frames", 10);
    assert_number(reply, "series.1.per_frame_ns", 60);
}

TEST(overlapping_work_is_busy_once)
{
    struct run run = {0};
    for (int64_t i = 3; i-- > 0;)
        add_sample(&run, add_series(&run, "pass", KIND_PASS, ROOT, TIMED), 0, i * MS, 8 * MS);
    add_sample(&run, 0, 0, -5 * MS, 1 * MS);
    add_sample(&run, add_series(&run, "probe", KIND_PROBE, ROOT, TIMED), 0, 20 * MS, MS);
    add_sample(&run, add_series(&run, "GPUTask", KIND_CPU, ROOT, TIMED), 0, 30 * MS, MS);
    json_t *reply = summarise(&run);
    assert_number(reply, "gpu.sum_ns", 25 * MS);
    assert_number(reply, "gpu.busy_ns", 11 * MS);
    assert_number(reply, "gpu.span_ns", 15 * MS);
    assert_number(reply, "duration_ns", 36 * MS);
}

TEST(an_instance_without_children_is_innermost)
{
    for (unsigned columns = COLUMN_STARTS; columns <= TIMED; columns++) {
        struct run run = {0};
        size_t buffer = add_series(&run, "main", KIND_COMMAND_BUFFER, ROOT, columns);
        add_sample(&run, buffer, 0, 0, 100);
        add_sample(&run, buffer, 1, 1000, 200);
        add_sample(&run, add_series(&run, "pass", KIND_PASS, buffer, columns), 1, 1010, 30);
        assert_number(summarise(&run), "gpu.sum_ns", 130);
    }
}

TEST(work_on_unrelated_clocks_has_no_union)
{
    struct run run = {0};
    add_sample(&run, add_series(&run, "a", KIND_PASS, ROOT, TIMED), 0, 0, 10);
    add_sample(&run, add_series(&run, "b", KIND_PASS, ROOT, TIMED), 0, 500, 10);
    run.series[1].flags = SERIES_OWN_CLOCK;
    json_t *reply = summarise(&run);
    assert_number(reply, "gpu.sum_ns", 20);
    assert_unknown(reply, "gpu.busy_ns");
    assert_number(reply, "duration_ns", 10);
    assert_true(json_is_true(at(reply, "series.1.own_clock")));
    assert_null(at(reply, "series.0.own_clock"));
}

TEST(the_largest_values_do_not_overflow)
{
    struct run run = {0};
    size_t buffer = add_series(&run, "main", KIND_COMMAND_BUFFER, ROOT, TIMED);
    size_t pass = add_series(&run, "pass", KIND_PASS, buffer, TIMED);
    add_series(&run, "frame", KIND_FRAME, ROOT, TIMED);
    add_series(&run, "probe", KIND_PROBE, ROOT, TIMED);
    for (int64_t i = 0; i < 8192; i++)
        add_sample(&run, (size_t)i % 4, i % 3 ? MODEL_MAX_VALUE - i : i,
                   i % 5 ? MODEL_MAX_VALUE : -MODEL_MAX_VALUE, MODEL_MAX_VALUE);
    add_sample(&run, pass, 0, 0, 0);
    json_t *reply = summarise(&run);
    assert_near(reply, "series.0.total_ns", 0x1p64, 1e6);
    assert_near(reply, "gpu.span_ns", 3 * 0x1p53, 8);
}

TEST(quantiles_interpolate_between_ranks)
{
    for (int64_t count = 1; count < 300; count++) {
        struct run run = {0};
        size_t pass = add_series(&run, "lighting", KIND_PASS, ROOT, 0);
        for (int64_t i = 0; i < count; i++)
            add_sample(&run, pass, 0, 0, i * 7919 % count * 100);
        json_t *reply = summarise(&run);
        assert_number(reply, "series.0.median_ns", 50 * (count - 1));
        assert_number(reply, "series.0.p95_ns", 95 * (count - 1));
        assert_number(reply, "series.0.p99_ns", 99 * (count - 1));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(figures_leave_out_lost_readings),
        cmocka_unit_test(a_series_without_readings_has_unknown_figures),
        cmocka_unit_test(an_empty_run_has_a_summary),
        cmocka_unit_test(cost_per_frame_counts_the_frames_that_a_pass_sat_out),
        cmocka_unit_test(overlapping_work_is_busy_once),
        cmocka_unit_test(an_instance_without_children_is_innermost),
        cmocka_unit_test(work_on_unrelated_clocks_has_no_union),
        cmocka_unit_test(the_largest_values_do_not_overflow),
        cmocka_unit_test(quantiles_interpolate_between_ranks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
