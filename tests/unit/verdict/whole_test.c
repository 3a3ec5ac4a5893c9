/* How the rows make up the verdict on the whole, and what is said of it. */
#include <math.h>

#include "common/samples.h"
#include "tests/unit/verdict/trial.h"

static json_t *total_of(const struct trial *trial)
{
    return json_object_get(trial->reply, "total");
}

/* Three readings off a debugger, in microseconds. */
static void add_typed(struct run *run, const char *name, int64_t a, int64_t b, int64_t c)
{
    int64_t ns[] = {1000 * a, 1000 * b, 1000 * c};
    samples_append(&run_add_series(run, name, KIND_PASS, 3, 0)->samples,
                   &(struct samples){.count = 3, .durations_ns = ns});
}

static void lock(struct run *run)
{
    run_add_reading(run, 0, STATE_LEVEL, 1);
    run_add_reading(run, 0, STATE_LOCKED, 1);
}

static struct run locked_capture(void)
{
    struct run run = run_empty();
    run_set(&run, FIELD_TIMING, "capture");
    lock(&run);
    return run;
}

static void add_captures(struct trial *trial)
{
    trial->baseline[trial->baseline_count++] = locked_capture();
    trial->candidate[trial->candidate_count++] = locked_capture();
}

static void lost_readings_are_no_saving(void **state)
{
    struct trial *trial = *state;
    for (size_t kept = 0; kept < 2; kept++) {
        trial_twins(trial, 2);
        for (size_t i = kept; i < 600; i++)
            trial->candidate->series->samples.durations_ns[i] = DURATION_LOST;
        trial_compare(trial);
        assert_verdict(total_of(trial), "inconclusive");
        assert_true(isnan(number_at(total_of(trial), "change")));
        assert_verdict(trial->reply, "inconclusive");
        assert_true(mentions(trial->reply, "summary", "pass 0"));
        assert_true(mentions(trial->reply, "advice", "were lost"));
        trial_clear(trial);
    }
}

static void a_pass_that_both_sides_lost_is_not_cleared_unless_its_parent_was_timed(void **state)
{
    struct trial *trial = *state;
    trial_twins(trial, 1);
    struct series *a = run_add_steady(trial->baseline, "draw", KIND_DRAW, DURATION_LOST, 1);
    struct series *b = run_add_steady(trial->candidate, "draw", KIND_DRAW, DURATION_LOST, 1);
    trial_compare(trial);
    assert_verdict(trial->reply, "inconclusive");

    a->parent = b->parent = 0;
    trial_compare(trial);
    assert_verdict(trial->reply, "same");
}

static void a_series_on_one_side_does_not_raise_the_bar_for_the_other(void **state)
{
    struct trial *trial = *state;
    add_captures(trial);
    add_typed(trial->baseline, "lighting", 2700, 2500, 3000);
    add_typed(trial->baseline, "clear", 1, 2, 3);
    add_typed(trial->candidate, "lighting", 2100, 2200, 2000);
    trial_compare(trial);
    assert_verdict(trial->reply, "faster");
}

static void a_shorter_frame_counts_as_a_longer_one_does(void **state)
{
    struct trial *trial = *state;
    trial_twins(trial, 1);
    run_add_steady(trial->baseline, "frame", KIND_FRAME, 25000000, 1);
    run_add_steady(trial->candidate, "frame", KIND_FRAME, 19000000, 1);
    trial_compare(trial);
    assert_verdict(trial->reply, "faster");
}

static void work_that_moves_to_a_new_pass_is_no_saving(void **state)
{
    struct trial *trial = *state;
    trial_twins(trial, 1);
    run_add_steady(trial->baseline, "lighting", KIND_PASS, 2000000, 1);
    run_add_steady(trial->candidate, "lighting", KIND_PASS, 1000000, 1);
    struct series *rest = run_add_steady(trial->candidate, "shadows", KIND_PASS, 1000000, 1);
    trial_compare(trial);
    assert_verdict(trial_row(trial, "lighting"), "faster");
    assert_verdict(trial->reply, "inconclusive");
    assert_true(mentions(trial->reply, "summary", "may only have moved"));

    for (size_t i = 0; i < 600; i++)
        rest->samples.durations_ns[i] = 700000;
    trial_compare(trial);
    assert_verdict(trial->reply, "faster");
}

static void a_saving_that_its_parent_does_not_show_is_undecided(void **state)
{
    struct trial *trial = *state;
    trial_twins(trial, 1);
    run_add_steady(trial->baseline, "draw", KIND_DRAW, 800000, 1)->parent = 0;
    run_add_steady(trial->candidate, "draw", KIND_DRAW, 400000, 1)->parent = 0;
    trial_compare(trial);
    assert_verdict(trial->reply, "inconclusive");
}

static void a_saving_too_small_to_move_the_total_still_counts(void **state)
{
    struct trial *trial = *state;
    trial_twins(trial, 4);
    run_add_steady(trial->baseline, "tonemap", KIND_PASS, 40000, 1);
    run_add_steady(trial->candidate, "tonemap", KIND_PASS, 30000, 1);
    trial_compare(trial);
    assert_verdict(total_of(trial), "same");
    assert_verdict(trial->reply, "faster");
}

static void the_summary_does_not_say_that_nothing_changed_when_something_did(void **state)
{
    struct trial *trial = *state;
    trial_twins(trial, 1);
    trial_compare(trial);
    assert_string_equal(text_at(trial->reply, "summary"), "Nothing changed by more than 2%.");

    run_add_steady(trial->baseline, "update", KIND_JS, 1000000, 1);
    run_add_steady(trial->candidate, "update", KIND_JS, 2000000, 1);
    run_add_steady(trial->candidate, "bloom", KIND_PASS, 5000, 1);
    trial_compare(trial);
    assert_verdict(trial->reply, "same");
    assert_true(mentions(trial->reply, "summary", "No GPU time changed"));
    assert_true(mentions(trial->reply, "summary", "update is 100% slower"));
    assert_true(mentions(trial->reply, "summary", "adds bloom"));
}

static void a_capped_frame_time_alone_clears_nothing_else(void **state)
{
    struct trial *trial = *state;
    add_captures(trial);
    run_add_steady(trial->baseline, "frame", KIND_FRAME, FRAME_NS, 1);
    run_add_steady(trial->candidate, "frame", KIND_FRAME, FRAME_NS, 1);
    trial_compare(trial);
    assert_true(mentions(trial->reply, "summary", "vsync would hide"));
}

static void typed_readings_get_advice_that_a_debugger_can_follow(void **state)
{
    struct trial *trial = *state;
    add_captures(trial);
    add_typed(trial->baseline, "lighting", 2700, 2500, 3000);
    add_typed(trial->candidate, "lighting", 2100, 2200, 2000);
    add_typed(trial->baseline, "blur", 1000, 1100, 1000);
    add_typed(trial->candidate, "blur", 1000, 1050, 1100);
    trial_compare(trial);
    assert_true(mentions(trial->reply, "advice", "more readings"));
    assert_false(mentions(trial->reply, "advice", "Record for longer"));
    assert_true(mentions(trial->reply, "warnings", "Both sides are too short"));

    trial->baseline->reading_count = trial->candidate->reading_count = 0;
    trial_compare(trial);
    assert_true(mentions(trial->reply, "advice", "locked"));
    assert_false(mentions(trial->reply, "advice", "probe"));
}

static void a_saving_that_one_hot_run_hides_asks_for_turns(void **state)
{
    struct trial *trial = *state;
    struct script script = {.probe_share = 0.25, .probe_noise = 0.001, .noise = 0.002};
    trial_baseline(trial, script);
    script.change = -0.05;
    script.core = (struct course){.end = 0.12, .step_at = 0.2};
    trial_candidate(trial, script);
    assert_verdict(trial_compare(trial), "faster");
    assert_true(mentions(trial->reply, "advice", "the change itself"));
}

static void a_few_readings_of_many_unchanged_passes_do_not_fail_a_build(void **state)
{
    struct trial *trial = *state;
    static const size_t FRAMES[][2] = {{2, 2}, {3, 50}, {50, 1}};
    for (size_t round = 0; round < 12; round++) {
        const size_t *frames = FRAMES[round % 3];
        struct script script = {.passes = 500, .noise = frames[0] == frames[1] ? 0.08 : 0.15};
        for (int side = 0; side < 2; side++) {
            script.frames = frames[side];
            lock(side ? trial_candidate(trial, script) : trial_baseline(trial, script));
        }
        trial_compare(trial);
        assert_verdict(trial->reply, "inconclusive");
        trial_clear(trial);
    }
}

static void without_a_total_replaced_work_outweighs_a_small_saving(void **state)
{
    struct trial *trial = *state;
    add_captures(trial);
    run_add_steady(trial->baseline, "clear", KIND_PASS, 20000, 1);
    run_add_steady(trial->candidate, "clear", KIND_PASS, 10000, 1);
    add_typed(trial->baseline, "forward", 9000, 9000, 9000);
    add_typed(trial->candidate, "deferred", 8000, 8000, 8000);
    trial_compare(trial);
    assert_true(json_is_null(total_of(trial)));
    assert_verdict(trial_row(trial, "clear"), "faster");
    assert_verdict(trial->reply, "inconclusive");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TRIAL_TEST(lost_readings_are_no_saving),
        TRIAL_TEST(a_pass_that_both_sides_lost_is_not_cleared_unless_its_parent_was_timed),
        TRIAL_TEST(a_series_on_one_side_does_not_raise_the_bar_for_the_other),
        TRIAL_TEST(a_shorter_frame_counts_as_a_longer_one_does),
        TRIAL_TEST(work_that_moves_to_a_new_pass_is_no_saving),
        TRIAL_TEST(a_saving_that_its_parent_does_not_show_is_undecided),
        TRIAL_TEST(a_saving_too_small_to_move_the_total_still_counts),
        TRIAL_TEST(the_summary_does_not_say_that_nothing_changed_when_something_did),
        TRIAL_TEST(a_capped_frame_time_alone_clears_nothing_else),
        TRIAL_TEST(typed_readings_get_advice_that_a_debugger_can_follow),
        TRIAL_TEST(a_saving_that_one_hot_run_hides_asks_for_turns),
        TRIAL_TEST(a_few_readings_of_many_unchanged_passes_do_not_fail_a_build),
        TRIAL_TEST(without_a_total_replaced_work_outweighs_a_small_saving),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
