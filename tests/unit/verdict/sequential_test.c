#include <math.h>

#include "daemon/analysis/verdict/result.h"
#include "daemon/analysis/verdict/wager.h"
#include "tests/unit/verdict/trial.h"
#include "tests/unit/verdict/watch.h"

static int count_alarms(struct watch watch, int runs)
{
    struct dice dice = {7};
    int alarms = 0;
    for (int i = 0; i < runs; i++) {
        struct seen seen = watch_run(&watch, &dice);
        alarms += seen.alarm || seen.row_alarm;
    }
    return alarms;
}

static void watching_identical_arms_alarms_only_with_plain_looks(void **state)
{
    (void)state;
    for (const struct scene *scene = SCENES; scene < SCENES + SCENE_COUNT; scene++)
        assert_in_range(count_alarms((struct watch){.scene = scene, .frames = 2000}, 40), 0, 1);
    struct watch plain = {.scene = &SCENES[SCENE_SOFTWARE], .frames = 2000, .plain = true};
    assert_in_range(count_alarms(plain, 40), 5, 40);
}

static void assert_settles(int scene, double change, enum verdict verdict, size_t from, size_t by)
{
    struct dice dice = {11};
    struct watch watch = {&SCENES[scene], change, COMPARE_DEFAULT_THRESHOLD, by,
                          .until_settled = true};
    for (int i = 0; i < 10; i++) {
        struct seen seen = watch_run(&watch, &dice);
        assert_in_range(seen.settled_at, from, by);
        assert_int_equal(seen.settled_as, verdict);
    }
}

static void real_changes_settle_soon(void **state)
{
    (void)state;
    assert_settles(SCENE_QUIET, 0.05, VERDICT_SLOWER, 40, 200);
    assert_settles(SCENE_COARSE, -0.2, VERDICT_FASTER, 40, 2000);
    assert_settles(SCENE_SOFTWARE, 1, VERDICT_SLOWER, 40, 3000);
}

static void a_settled_verdict_outlasts_the_frames_that_were_under_way(void **state)
{
    (void)state;
    struct dice dice = {5};
    struct watch watch = {&SCENES[SCENE_SOFTWARE], 0.5, COMPARE_DEFAULT_THRESHOLD, 3000,
                          .until_settled = true};
    int undone = 0;
    for (int i = 0; i < 50; i++)
        undone += watch_run(&watch, &dice).stopped_as != VERDICT_SLOWER;
    assert_in_range(undone, 0, 5);
}

static void same_waits_for_rare_costs_to_show(void **state)
{
    (void)state;
    assert_settles(SCENE_QUIET, 0, VERDICT_SAME, 360, 500);
    assert_settles(SCENE_QUIET, 0.01, VERDICT_SAME, 360, 1000);
}

/* The sizes have no mean, and come in long stretches. Only the signs are fair. */
static void a_fair_wager_seldom_pays_twentyfold(void **state)
{
    (void)state;
    struct dice dice = {3};
    int paid = 0;
    for (int run = 0; run < 1000; run++) {
        struct wager wager = wager_open();
        double size = 0.01;
        for (int i = 0; i < 500; i++) {
            size = i % 50 ? size : fmin(0.001 / square(dice_uniform(&dice, 0, 1)), 2);
            wager_bet(&wager, dice_uniform(&dice, 0, 1) < 0.5 ? size : -size);
        }
        paid += wager.peak >= 20;
    }
    assert_in_range(paid, 1, 50);
}

static void readings_that_are_not_in_yet_are_no_saving(void **state)
{
    struct trial *trial = *state;
    struct run *run = trial_baseline(
        trial, (struct script){.passes = 2, .interleaved = true, .noise = 0.002, .frames = 800});
    run->head.status = RUN_RECORDING;
    run->series[0].samples.count -= 101;
    trial->sequential = true;
    assert_near(number_at(trial_compare(trial), "baseline_ns"), 1e6, 1e3);
    assert_near(number_at(json_object_get(trial->reply, "total"), "candidate_ns"), 2e6, 2e3);
    assert_verdict(trial->reply, "same");
}

static void frames_that_a_signal_cut_short_are_no_saving(void **state)
{
    struct trial *trial = *state;
    struct run *run = trial_baseline(
        trial, (struct script){.passes = 2, .interleaved = true, .noise = 0.002, .frames = 80});
    run->series[0].samples.count -= 3;
    assert_verdict(trial_compare(trial), "same");
    const json_t *total = json_object_get(trial->reply, "total");
    assert_near(number_at(total, "baseline_ns"), 2e6, 2e3);
    assert_near(number_at(total, "candidate_ns"), 2e6, 2e3);
}

static void a_pass_that_stops_early_in_both_arms_is_still_measured_closely(void **state)
{
    struct trial *trial = *state;
    struct run *run = trial_baseline(
        trial,
        (struct script){
            .passes = 2, .interleaved = true, .noise = 0.002, .change = 0.1, .frames = 1400});
    run->series[0].samples.count -= 141;
    trial->sequential = true;
    const json_t *row = trial_compare(trial);
    assert_near(number_at(row, "baseline_ns"), 0.9e6, 2e3);
    assert_near(number_at(row, "low"), 0.095, 0.005);
    assert_near(number_at(row, "high"), 0.105, 0.005);
}

static void a_cost_in_few_frames_still_settles(void **state)
{
    struct trial *trial = *state;
    struct samples *pass =
        &trial_baseline(trial, (struct script){.interleaved = true, .noise = 0.01, .frames = 3000})
             ->series->samples;
    for (size_t i = 0; i < pass->count; i += 30)
        pass->durations_ns[i] *= pass->arms[i] ? 6 : 1;
    trial->sequential = true;
    assert_verdict(trial_compare(trial), "slower");
    assert_true(json_is_true(json_object_get(trial->reply, "settled")));
}

static void frames_that_wait_for_earlier_work_do_not_reverse_the_verdict(void **state)
{
    struct trial *trial = *state;
    struct run *run =
        trial_baseline(trial, (struct script){.interleaved = true, .noise = 0.01, .change = -0.3});
    struct samples *frames = &run_add_steady(run, "frame", KIND_FRAME, 1000000, 1)->samples;
    for (size_t i = 2; i < frames->count; i++)
        frames->durations_ns[i] = run->series[0].samples.durations_ns[i - 2];
    trial->sequential = true;
    trial_compare(trial);
    assert_true(number_at(trial_row(trial, "frame"), "low") > 0);
    assert_verdict(trial_row(trial, "frame"), "inconclusive");
    assert_verdict(trial->reply, "faster");
}

static void add_turn(struct trial *trial, int64_t turn, double change)
{
    struct script script = {.frames = 100, .noise = 0.01, .offset = 0.03};
    script.started_at_s = 1000 + 20 * turn + 10 * (turn & 1);
    trial_baseline(trial, script);
    script.started_at_s = 1010 + 20 * turn - 10 * (turn & 1);
    script.change = change;
    trial_candidate(trial, script);
}

static int count_settled_turns(struct trial *trial, double change, const char *verdict)
{
    int count = 0;
    for (int repeat = 0; repeat < 30; repeat++) {
        trial_clear(trial);
        trial->sequential = true;
        for (int64_t turn = 0; turn < 16 && !json_is_true(json_object_get(trial->reply, "settled"));
             turn++) {
            add_turn(trial, turn, change);
            trial_compare(trial);
        }
        count += json_is_true(json_object_get(trial->reply, "settled")) &&
                 mentions(trial->reply, "verdict", verdict);
    }
    return count;
}

static void runs_taken_in_turns_can_be_watched_too(void **state)
{
    assert_in_range(count_settled_turns(*state, 0, "slower"), 0, 1);
    assert_in_range(count_settled_turns(*state, 0.1, "slower"), 28, 30);
}

static void single_readings_are_too_early_to_judge(void **state)
{
    struct trial *trial = *state;
    trial_baseline(trial, (struct script){.frames = 1});
    trial_candidate(trial, (struct script){.frames = 1, .change = 1});
    trial->sequential = true;
    assert_true(mentions(trial_compare(trial), "reason", "too early"));
    assert_true(json_is_false(json_object_get(trial->reply, "settled")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(watching_identical_arms_alarms_only_with_plain_looks),
        cmocka_unit_test(real_changes_settle_soon),
        cmocka_unit_test(a_settled_verdict_outlasts_the_frames_that_were_under_way),
        cmocka_unit_test(same_waits_for_rare_costs_to_show),
        cmocka_unit_test(a_fair_wager_seldom_pays_twentyfold),
        TRIAL_TEST(readings_that_are_not_in_yet_are_no_saving),
        TRIAL_TEST(frames_that_a_signal_cut_short_are_no_saving),
        TRIAL_TEST(a_pass_that_stops_early_in_both_arms_is_still_measured_closely),
        TRIAL_TEST(a_cost_in_few_frames_still_settles),
        TRIAL_TEST(frames_that_wait_for_earlier_work_do_not_reverse_the_verdict),
        TRIAL_TEST(runs_taken_in_turns_can_be_watched_too),
        TRIAL_TEST(single_readings_are_too_early_to_judge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
