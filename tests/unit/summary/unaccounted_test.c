#include "tests/unit/summary/made_run.h"

#include <math.h>

#include "daemon/analysis/profile/odd_device.h"
#include "daemon/report/finding.h"

enum {
    BUFFER,
    FIRST,
    SECOND,
};

static struct run buffer_of_two(unsigned columns)
{
    struct run run = {0};
    add_series(&run, "main", KIND_COMMAND_BUFFER, ROOT, columns);
    add_series(&run, "first", KIND_DRAW, BUFFER, columns);
    add_series(&run, "second", KIND_DRAW, BUFFER, columns);
    return run;
}

TEST(parts_that_do_not_add_up_are_told)
{
    struct run run = buffer_of_two(0);
    add_sample(&run, BUFFER, 0, 0, 211 * US);
    add_sample(&run, FIRST, 0, 0, 40 * US);
    add_sample(&run, SECOND, 0, 0, 7 * US);
    json_t *reply = summarise(&run);
    assert_number(reply, "series.0.unaccounted_ns", 164 * US);
    assert_unknown(reply, "series.0.breakdown.before_ns");
    assert_null(at(reply, "series.1.unaccounted_ns"));
    assert_says(reply, "unaccounted", "211 µs, of which its parts explain 47.0 µs; 78% is unacc");
}

TEST(the_rest_is_split_and_overlap_counts_once)
{
    struct run run = buffer_of_two(TIMED);
    add_sample(&run, BUFFER, 0, 0, 100 * US);
    add_sample(&run, FIRST, 0, 60 * US, 10 * US);
    add_sample(&run, FIRST, 0, 10 * US, 20 * US);
    add_sample(&run, SECOND, 0, 20 * US, 20 * US);
    add_sample(&run, BUFFER, 1, 200 * US, 5 * US);
    json_t *reply = summarise(&run);
    assert_number(reply, "series.0.unaccounted_ns", 65 * US);
    assert_number(reply, "series.0.breakdown.children_ns", 40 * US);
    assert_number(reply, "series.0.breakdown.childless_ns", 5 * US);
    assert_says(reply, "unaccounted", "10.0 µs before them, 20.0 µs between and 30.0 µs after");
}

TEST(a_lost_reading_is_not_unaccounted_time)
{
    for (unsigned columns = 0; columns <= TIMED; columns++) {
        struct run run = buffer_of_two(columns);
        for (int64_t frame = 0; frame < 3; frame++) {
            int64_t start_ns = frame * MS;
            add_sample(&run, BUFFER, frame, start_ns, 100 * US);
            add_sample(&run, FIRST, frame, frame == 2 ? TIME_UNKNOWN : start_ns,
                       frame ? DURATION_LOST : 95 * US);
        }
        json_t *reply = summarise(&run);
        assert_number(reply, "series.0.unaccounted_ns", 5 * US);
        assert_number(reply, "gpu.sum_ns", 95 * US);
        assert_no_finding(reply, "unaccounted");
    }
}

TEST(the_rest_is_unknown_if_a_child_was_never_read)
{
    struct run run = buffer_of_two(0);
    add_sample(&run, BUFFER, 0, 0, 100 * US);
    add_sample(&run, FIRST, 0, 0, DURATION_LOST);
    json_t *reply = summarise(&run);
    assert_unknown(reply, "series.0.unaccounted_ns");
    assert_number(reply, "gpu.sum_ns", 100 * US);
}

TEST(overlapping_instances_keep_their_own_children)
{
    struct run run = buffer_of_two(TIMED);
    for (int64_t frame = 0; frame < 10; frame++) {
        add_sample(&run, BUFFER, frame, frame * 10 * US, 30 * US);
        add_sample(&run, FIRST, frame, frame * 10 * US, 22 * US);
        add_sample(&run, SECOND, frame, (frame * 10 + 22) * US, 8 * US);
    }
    assert_number(summarise(&run), "series.0.unaccounted_ns", 0);
}

TEST(instances_of_one_frame_that_all_contain_a_child_get_one_each)
{
    struct run run = buffer_of_two(TIMED);
    const int64_t starts_ns[] = {0, 0, 5 * US, 8 * US};
    for (size_t i = 0; i < COUNT_OF(starts_ns); i++) {
        add_sample(&run, BUFFER, 0, starts_ns[i], 40 * US);
        add_sample(&run, FIRST, 0, starts_ns[i] + 10 * US, 20 * US);
        add_sample(&run, SECOND, 0, starts_ns[i] + 30 * US, 10 * US);
    }
    assert_number(summarise(&run), "series.0.unaccounted_ns", 40 * US);
}

TEST(children_that_run_after_their_frame_are_matched_by_its_number)
{
    struct run run = {0};
    size_t frames = add_series(&run, "frame", KIND_FRAME, ROOT, TIMED);
    size_t pass = add_series(&run, "main", KIND_PASS, frames, TIMED);
    add_sample(&run, frames, 7, 0, 16 * MS);
    add_sample(&run, pass, 7, 20 * MS, 4 * MS);
    add_sample(&run, pass, 7, 22 * MS, 4 * MS);
    json_t *reply = summarise(&run);
    assert_number(reply, "series.0.unaccounted_ns", 10 * MS);
    assert_no_finding(reply, "unaccounted");
}

TEST(without_frames_a_child_may_run_many_times)
{
    struct run run = buffer_of_two(0);
    add_sample(&run, BUFFER, 0, 0, 100 * US);
    for (int i = 0; i < 10; i++)
        add_sample(&run, FIRST, 0, 0, 9 * US);
    assert_number(summarise(&run), "series.0.unaccounted_ns", 10 * US);
}

TEST(what_cannot_be_timed_is_not_unaccounted)
{
    struct run run = buffer_of_two(TIMED);
    run.series[SECOND].flags = SERIES_NOT_MEASURABLE;
    add_sample(&run, BUFFER, 0, 0, 100 * US);
    add_sample(&run, FIRST, 0, 0, 10 * US);
    add_sample(&run, SECOND, 0, TIME_UNKNOWN, DURATION_LOST);
    json_t *reply = summarise(&run);
    assert_unknown(reply, "series.0.unaccounted_ns");
    assert_text(reply, "series.0.breakdown.rest", "not_measurable");
    assert_true(json_is_false(at(reply, "series.2.measurable")));
    assert_number(reply, "series.2.lost", 0);
    assert_no_finding(reply, "unaccounted");
    assert_says(reply, "not_measurable", "main");
}

TEST(passes_count_through_a_group_that_cannot_be_timed)
{
    struct run run = buffer_of_two(TIMED);
    run.series[FIRST].flags = SERIES_NOT_MEASURABLE;
    run.series[SECOND].parent = FIRST;
    add_sample(&run, BUFFER, 0, 0, 100 * US);
    add_sample(&run, SECOND, 0, 0, 60 * US);
    json_t *reply = summarise(&run);
    assert_number(reply, "series.0.unaccounted_ns", 40 * US);
    assert_number(reply, "gpu.sum_ns", 60 * US);
}

TEST(the_rest_of_cpu_work_is_its_own_time)
{
    struct run run = {0};
    size_t parent = add_series(&run, "p", KIND_CPU, ROOT, COLUMN_STARTS);
    add_sample(&run, add_series(&run, "c", KIND_CPU, parent, COLUMN_STARTS), 0, 6 * US, 4 * US);
    add_sample(&run, parent, 0, 0, 10 * US);
    json_t *reply = summarise(&run);
    assert_number(reply, "series.0.unaccounted_ns", 6 * US);
    assert_text(reply, "series.0.breakdown.rest", "self");
    assert_no_finding(reply, "unaccounted");
}

TEST(the_five_largest_are_told_first)
{
    struct run run = {0};
    for (int64_t i = 0; i < 20; i++) {
        size_t buffer = add_series(&run, "buffer", KIND_COMMAND_BUFFER, ROOT, 0);
        add_sample(&run, buffer, 0, 0, (i * 7 % 20 + 10) * US);
        add_sample(&run, add_series(&run, "pass", KIND_PASS, buffer, 0), 0, 0, US);
    }
    json_t *reply = summarise(&run);
    assert_says(reply, "unaccounted", "takes 29.0 µs");
    assert_non_null(strstr(text_at(reply, "findings.4.text"), "takes 25.0 µs"));
    assert_null(at(reply, "findings.5"));
}

TEST(one_device_stands_out_only_if_the_others_agree)
{
    struct odd_device odd;
    assert_true(odd_device_find((double[]){NAN, 0.6, 0.02, 0.65}, 4, &odd));
    assert_int_equal(odd.index, 2);
    assert_false(odd_device_find((double[]){0.78, 0.02, NAN}, 3, &odd));
    assert_false(odd_device_find((double[]){0.1, 0.4, 0.7}, 3, &odd));
    assert_false(odd_device_find((double[]){0.02, 0.02, 0.1}, 3, &odd));
    assert_false(odd_device_find(NULL, 0, &odd));

    const char *const phones[] = {"iPhone 11", "iPhone X", "iPhone 12"};
    json_t *told = finding_odd_device("main", phones, (double[]){0.02, 0.78, 0.04}, 3);
    assert_text(told, "text",
                "iPhone X is the odd one out: 78% of main is unaccounted for there, against 2 to "
                "4% on the other devices.");
    json_decref(told);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parts_that_do_not_add_up_are_told),
        cmocka_unit_test(the_rest_is_split_and_overlap_counts_once),
        cmocka_unit_test(a_lost_reading_is_not_unaccounted_time),
        cmocka_unit_test(the_rest_is_unknown_if_a_child_was_never_read),
        cmocka_unit_test(overlapping_instances_keep_their_own_children),
        cmocka_unit_test(instances_of_one_frame_that_all_contain_a_child_get_one_each),
        cmocka_unit_test(children_that_run_after_their_frame_are_matched_by_its_number),
        cmocka_unit_test(without_frames_a_child_may_run_many_times),
        cmocka_unit_test(what_cannot_be_timed_is_not_unaccounted),
        cmocka_unit_test(passes_count_through_a_group_that_cannot_be_timed),
        cmocka_unit_test(the_rest_of_cpu_work_is_its_own_time),
        cmocka_unit_test(the_five_largest_are_told_first),
        cmocka_unit_test(one_device_stands_out_only_if_the_others_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
