#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/unit/library/saved.h"

static void assert_sample(const struct saved *saved, size_t index, struct saved_sample expected)
{
    assert_in_range(index, 0, saved->sample_count - 1);
    const struct saved_sample *sample = &saved->samples[index];
    assert_int_equal(sample->series, expected.series);
    assert_int_equal(sample->frame, expected.frame);
    assert_int_equal(sample->start_ns, expected.start_ns);
    assert_int_equal(sample->duration_ns, expected.duration_ns);
    assert_int_equal(sample->arm, expected.arm);
}

static void spans_frames_and_readings_count_from_the_runs_start(void **state)
{
    struct saved *saved = *state;
    struct gear_run *run = saved_open(saved, (struct gear_options){0});
    gear_series blur = name_pass(run, "blur");
    gear_record(run, blur, 7, SAVED_START_NS + 100, 42, GEAR_MODIFIED);
    gear_record(run, blur, 6, SAVED_START_NS - 100, GEAR_LOST, GEAR_BASELINE);
    gear_frame(run, 7, SAVED_START_NS, 16000);
    gear_state(run, GEAR_POWER_W, SAVED_START_NS + 9, 3.5);

    assert_string_equal(saved_close(saved, run).error, "");
    assert_sample(saved, 0, (struct saved_sample){blur, 7, 100, 42, 1});
    assert_sample(saved, 1, (struct saved_sample){blur, 6, -100, DURATION_LOST, 0});
    assert_sample(saved, 2, (struct saved_sample){2, 7, 0, 16000, -1});
    assert_has(saved->text.bytes, "series 2 in 0 kind 0 flags 0 track '' frame\n");
    assert_int_equal(saved->readings[0].field, STATE_POWER_W);
    assert_int_equal(saved->readings[0].start_ns, 9);
    assert_true(saved->readings[0].value == 3.5);
}

static void a_bad_part_of_a_sample_costs_only_that_part(void **state)
{
    struct saved *saved = *state;
    struct gear_run *run = saved_open(saved, (struct gear_options){0});
    gear_series blur = name_pass(run, "blur");
    gear_span(run, blur, 0, SAVED_START_NS, -5);
    gear_span(run, blur, 1, SAVED_START_NS, INT64_MAX);
    gear_span(run, blur, -2, SAVED_START_NS, 10);
    gear_span(run, blur, INT64_MAX, INT64_MAX, 11);
    gear_span(run, blur, 4, INT64_MIN + 1, 12);

    assert_has(saved_close(saved, run).error, "durations");
    assert_sample(saved, 0, (struct saved_sample){blur, 0, 0, DURATION_LOST, -1});
    assert_sample(saved, 1, (struct saved_sample){blur, 1, 0, DURATION_LOST, -1});
    assert_sample(saved, 2, (struct saved_sample){blur, FRAME_NONE, 0, 10, -1});
    assert_sample(saved, 3, (struct saved_sample){blur, FRAME_NONE, TIME_UNKNOWN, 11, -1});
    assert_sample(saved, 4, (struct saved_sample){blur, 4, TIME_UNKNOWN, 12, -1});
    assert_int_equal(saved->records[RECORD_WARNING], 3);
}

static void a_sample_that_cannot_be_placed_counts_as_lost(void **state)
{
    struct saved *saved = *state;
    struct gear_run *run = saved_open(saved, (struct gear_options){0});
    gear_series blur = name_pass(run, "blur");
    gear_span(run, 0, 0, 0, 1);
    gear_span(run, blur + 1, 0, 0, 2);
    gear_span(run, name_pass(run, NULL), 0, 0, 3);
    gear_record(run, blur, 0, 0, 4, (enum gear_arm)0x10001);
    gear_span(run, blur, 0, GEAR_NO_START, 5);

    assert_int_equal(saved_close(saved, run).lost, 4);
    assert_sample(saved, 0, (struct saved_sample){blur, 0, TIME_UNKNOWN, 5, -1});
}

static void samples_without_an_arm_among_arms_are_warned_of(void **state)
{
    struct saved *saved = *state;
    struct gear_run *run = saved_open(saved, (struct gear_options){0});
    gear_series blur = name_pass(run, "blur");
    gear_span(run, blur, 0, GEAR_NO_START, 9);
    gear_record(run, blur, 1, GEAR_NO_START, 5, GEAR_MODIFIED);

    assert_has(saved_close(saved, run).error, "count as the baseline");
    assert_sample(saved, 0, (struct saved_sample){blur, 0, TIME_UNKNOWN, 9, 0});
    assert_int_equal(saved->records[RECORD_WARNING], 1);
}

static void an_impossible_reading_makes_the_state_unknown(void **state)
{
    struct saved *saved = *state;
    struct gear_run *run = saved_open(saved, (struct gear_options){0});
    gear_state(run, GEAR_CLOCK_MHZ, 0, 1.98e9);
    gear_state(run, GEAR_LEVEL, 0, 0.5);
    gear_state(run, GEAR_POWER_W, 0, -INFINITY);
    gear_state(run, GEAR_THERMAL, 0, NAN);
    gear_state(run, (enum gear_state_field)99, 0, 1);
    gear_state(run, GEAR_LOCKED, GEAR_NO_START, 1);

    assert_int_equal(saved_close(saved, run).lost, 2);
    assert_int_equal(saved->reading_count, 4);
    for (size_t i = 0; i < saved->reading_count; i++)
        assert_true(isnan(saved->readings[i].value));
}

static void a_gpu_clock_that_counts_from_1970_keeps_its_differences(void **state)
{
    struct saved *saved = *state;
    struct gear_run *run = saved_open(saved, (struct gear_options){0});
    gear_series outer = gear_name(
        run, &(struct gear_series_options){.name = "outer", .track = "gpu", .own_clock = true});
    gear_series inner =
        gear_name(run, &(struct gear_series_options){.name = "inner", .parent = outer});
    gear_span(run, outer, 0, INT64_C(1800000000000000000), 100);
    gear_span(run, inner, 0, INT64_C(1800000000000000030), 50);

    assert_string_equal(saved_close(saved, run).error, "");
    assert_has(saved->text.bytes, "series 2 in 1 kind 3 flags 1 track 'gpu' inner\n");
    assert_int_equal(saved->samples[1].start_ns - saved->samples[0].start_ns, 30);
}

static void a_series_is_known_by_its_name_kind_parent_and_track(void **state)
{
    struct saved *saved = *state;
    struct gear_run *run = saved_open(saved, (struct gear_options){0});
    const struct gear_series_options all[] = {
        {.name = "a"},
        {.name = "b"},
        {.name = "a", .kind = GEAR_CPU},
        {.name = "a", .parent = 1},
        {.name = "a", .track = "copy"},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(all); i++)
        assert_int_equal(gear_name(run, &all[i % COUNT_OF(all)]), i % COUNT_OF(all) + 1);
    saved_close(saved, run);
    assert_int_equal(saved->records[RECORD_SERIES], COUNT_OF(all));
}

static void series_nested_too_deep_do_not_come_back_at_the_top(void **state)
{
    struct saved *saved = *state;
    struct gear_run *run = saved_open(saved, (struct gear_options){0});
    gear_series series = 0;
    for (int depth = 0; depth < MODEL_MAX_DEPTH + 10; depth++) {
        series = gear_name(run, &(struct gear_series_options){.name = "x", .parent = series});
        gear_span(run, series, 0, 0, 1);
    }
    struct gear_stats stats = saved_close(saved, run);
    assert_has(stats.error, "at most 256 deep");
    assert_int_equal(stats.lost, 10);
    assert_int_equal(saved->records[RECORD_SERIES], MODEL_MAX_DEPTH);
}

static void names_past_the_runs_limits_are_left_out(void **state)
{
    struct saved *saved = *state;
    struct gear_run *run = saved_open(saved, (struct gear_options){0});
    for (int i = 0; i < MODEL_MAX_SERIES + 3; i++) {
        char name[32];
        snprintf(name, sizeof name, "condition.%d", i);
        gear_span(run, name_pass(run, name), 0, 0, 1);
        if (i <= MODEL_MAX_SHADERS)
            gear_shader(run, 1, &(struct gear_shader_options){.name = name});
        if (i <= MODEL_MAX_LABELS) {
            gear_set(run, name, "on");
            gear_set(run, "tag", name);
        }
    }
    assert_int_equal(saved_close(saved, run).lost, 3);
    assert_int_equal(saved->records[RECORD_SERIES], MODEL_MAX_SERIES);
    assert_int_equal(saved->records[RECORD_SHADER], MODEL_MAX_SHADERS);
    assert_int_equal(saved->records[RECORD_FIELD], 2 * MODEL_MAX_LABELS);
    assert_int_equal(saved->records[RECORD_WARNING], 5); /* each limit, and the dropped samples */
}

static void options_come_before_the_environment(void **state)
{
    struct saved *saved = *state;
    setenv("SAMEGEAR_PROJECT", "unused", 1);
    setenv("SAMEGEAR_COMMIT", "9fceb02", 1);
    setenv("SAMEGEAR_RUN", "00000000000000ab", 1);
    struct gear_run *run = saved_open(saved, (struct gear_options){.project = "renderer"});
    assert_string_equal(gear_id(run), "00000000000000ab");
    saved_close(saved, run);
    assert_string_equal(saved->text.bytes, "project=renderer\ncommit=9fceb02\n");
}

static void a_bad_field_is_repaired_or_becomes_a_warning(void **state)
{
    struct saved *saved = *state;
    char long_text[MODEL_MAX_NAME_BYTES + 100] = {0};
    memset(long_text, 'x', sizeof long_text - 1);
    struct gear_run *run = saved_open(saved, (struct gear_options){.run_id = "latest"});
    gear_set(run, "dirty", "perhaps");
    gear_set(run, "colour", "red");
    gear_set(run, NULL, "red");
    gear_set(run, "os", NULL);
    gear_set(run, "title", "caf\xE9");
    gear_set(run, "notes", long_text);
    gear_warn(run, "");

    assert_has(saved_close(saved, run).error, "\"latest\" is not a run's id");
    assert_has(saved->text.bytes, "dirty is \"perhaps\"; use true or false");
    assert_has(saved->text.bytes, "\"colour\" is not a field");
    assert_has(saved->text.bytes, "title=caf\xEF\xBF\xBD\n");
    assert_int_equal(saved->records[RECORD_FIELD], 2);
}

static void a_shader_is_sent_once_and_keeps_its_first_source(void **state)
{
    struct saved *saved = *state;
    struct gear_run *run = saved_open(saved, (struct gear_options){0});
    gear_series blur = name_pass(run, "blur");
    struct gear_shader_options shader = {.name = "v2", .source = "one", .arm = GEAR_MODIFIED};
    gear_shader(run, blur, &shader);
    assert_true(gear_flush(run, 60000));
    gear_shader(run, blur, &shader);
    gear_shader(run, blur, &(struct gear_shader_options){.name = "v2"});
    gear_shader(run, blur, &(struct gear_shader_options){.name = "v2", .source = "two"});

    assert_has(saved_close(saved, run).error, "\"v2\" has two sources");
    assert_has(saved->text.bytes, "shader v2: one\n1 arm 1 uses v2\n1 arm 0 uses v2\nwarning");
}

static void every_call_accepts_a_null_run(void **state)
{
    (void)state;
    struct gear_stats stats;
    gear_set(NULL, "gpu", "none");
    gear_warn(NULL, "none");
    gear_shader(NULL, 1, NULL);
    gear_span(NULL, 1, 0, 0, 0);
    gear_frame(NULL, 0, 0, 0);
    gear_state(NULL, GEAR_LEVEL, 0, 0);
    assert_int_equal(name_pass(NULL, "blur"), GEAR_UNNAMED);
    assert_string_equal(gear_id(NULL), "");
    assert_false(gear_flush(NULL, 60000));
    assert_false(gear_close(NULL, &stats));
    assert_has(stats.error, "not opened");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SAVED_TEST(spans_frames_and_readings_count_from_the_runs_start),
        SAVED_TEST(a_bad_part_of_a_sample_costs_only_that_part),
        SAVED_TEST(a_sample_that_cannot_be_placed_counts_as_lost),
        SAVED_TEST(samples_without_an_arm_among_arms_are_warned_of),
        SAVED_TEST(an_impossible_reading_makes_the_state_unknown),
        SAVED_TEST(a_gpu_clock_that_counts_from_1970_keeps_its_differences),
        SAVED_TEST(a_series_is_known_by_its_name_kind_parent_and_track),
        SAVED_TEST(series_nested_too_deep_do_not_come_back_at_the_top),
        SAVED_TEST(names_past_the_runs_limits_are_left_out),
        SAVED_TEST(options_come_before_the_environment),
        SAVED_TEST(a_bad_field_is_repaired_or_becomes_a_warning),
        SAVED_TEST(a_shader_is_sent_once_and_keeps_its_first_source),
        cmocka_unit_test(every_call_accepts_a_null_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
