/* The quick form of `make accuracy-ab`. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "clients/cli/ab/schedule.h"
#include "daemon/analysis/verdict/rounds.h"
#include "tests/unit/ab/bout.h"

#define RUNS_OF(...) .script = {.frames = 8, .noise = 0.002, __VA_ARGS__}

struct count {
    size_t ever_changed, verdicts[VERDICT_REMOVED + 1], most_rounds;
};

static struct count play(struct bout bout, size_t experiments)
{
    struct dice dice = {1};
    struct count count = {0};
    for (size_t i = 0; i < experiments; i++) {
        struct bout_result result = bout_play(&bout, &dice);
        count.ever_changed += result.ever_changed;
        count.verdicts[result.verdict]++;
        count.most_rounds = result.rounds > count.most_rounds ? result.rounds : count.most_rounds;
    }
    return count;
}

static void each_side_goes_first_once_in_two_rounds_by_the_toss_of_a_coin(void **state)
{
    (void)state;
    size_t b_leads = 0, repeats = 0;
    for (uint64_t seed = 0; seed < 1000; seed++) {
        const struct schedule schedule = {.seed = seed};
        size_t first = schedule_side(&schedule, 0, 0);
        assert_int_equal(schedule_side(&schedule, 0, 1), !first);
        assert_int_equal(schedule_side(&schedule, 1, 0), !first);
        assert_int_equal(schedule_side(&schedule, 1, 1), first);
        b_leads += first;
        repeats += schedule_side(&schedule, 2, 0) == first;
    }
    assert_in_range(b_leads, 450, 550);
    assert_in_range(repeats, 450, 550);
}

static void no_round_starts_that_the_time_would_cut_short(void **state)
{
    (void)state;
    const struct schedule schedule = {.most_rounds = 10, .most_ns = 100};
    assert_int_equal(schedule_ending(&schedule, &(struct standing){4, 70, 20, false}), ENDING_NONE);
    assert_int_equal(schedule_ending(&schedule, &(struct standing){4, 90, 20, false}), ENDING_TIME);
    assert_int_equal(SCHEDULE_MAX_ROUNDS, COMPARE_MAX_RUNS);
}

static void stopping_early_keeps_false_alarms_under_5_percent_where_naive_looks_do_not(void **state)
{
    (void)state;
    const struct machine noisy = {RUNS_OF(.offset = 0.05)};
    assert_in_range(play((struct bout){&noisy, 0, 0, 16, false}, 100).ever_changed, 0, 5);
    assert_in_range(play((struct bout){&noisy, 0, 0, 16, true}, 100).ever_changed, 6, 100);
}

static void a_rhythm_of_the_machine_raises_no_more_false_alarms(void **state)
{
    (void)state;
    const struct machine pulsing = {RUNS_OF(.offset = 0.005), .rhythm = 0.05};
    assert_in_range(play((struct bout){&pulsing, 0, 0, 24, false}, 200).ever_changed, 0, 10);
}

static void no_machine_makes_an_unchanged_program_seem_changed(void **state)
{
    (void)state;
    size_t alarms = 0, experiments = 0;
    for (size_t i = 0; machine_at(i); i++, experiments += 4)
        alarms += play((struct bout){machine_at(i), 0, 0, 10, false}, 4).ever_changed;
    assert_in_range(alarms, 0, experiments / 20);
}

static void neighbours_in_time_show_a_change_that_drift_and_order_would_hide(void **state)
{
    (void)state;
    const struct machine drifting = {RUNS_OF(.offset = 0.002), .heating = 0.4, .second_turn = 0.1};
    struct count count = play((struct bout){&drifting, 0.05, 0.02, 30, false}, 10);
    assert_int_equal(count.verdicts[VERDICT_SLOWER], 10);
}

static void two_rounds_give_no_verdict_and_a_clear_change_settles_in_six(void **state)
{
    (void)state;
    const struct machine probed = {.script = {.frames = 200, .noise = 0.002, .probe_share = 0.5}};
    assert_int_equal(play((struct bout){&probed, 0.5, 0.02, 2, false}, 1).ever_changed, 0);
    struct count count = play((struct bout){&probed, 0.5, 0.02, 20, false}, 1);
    assert_int_equal(count.verdicts[VERDICT_SLOWER], 1);
    assert_int_equal(count.most_rounds, ROUNDS_TO_SETTLE);
}

static void runs_of_a_single_figure_can_settle_as_the_same(void **state)
{
    (void)state;
    const struct machine terse = {.script = {.frames = 1, .offset = 0.002}};
    struct count count = play((struct bout){&terse, 0, 0.02, SCHEDULE_MAX_ROUNDS, false}, 3);
    assert_int_equal(count.verdicts[VERDICT_SAME], 3);
    assert_in_range(count.most_rounds, 20, 30);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_side_goes_first_once_in_two_rounds_by_the_toss_of_a_coin),
        cmocka_unit_test(no_round_starts_that_the_time_would_cut_short),
        cmocka_unit_test(
            stopping_early_keeps_false_alarms_under_5_percent_where_naive_looks_do_not),
        cmocka_unit_test(a_rhythm_of_the_machine_raises_no_more_false_alarms),
        cmocka_unit_test(no_machine_makes_an_unchanged_program_seem_changed),
        cmocka_unit_test(neighbours_in_time_show_a_change_that_drift_and_order_would_hide),
        cmocka_unit_test(two_rounds_give_no_verdict_and_a_clear_change_settles_in_six),
        cmocka_unit_test(runs_of_a_single_figure_can_settle_as_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
