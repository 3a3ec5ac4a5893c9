/* Interleaved runs that say which series ran the modified shader. */
#include <string.h>

#include "tests/unit/verdict/trial.h"
#include "tests/unit/verdict/watch.h"

/* Of three passes of 1 ms, the first is swapped. Each lists its shaders for both arms. */
static struct run *add_swap(struct trial *trial, double change)
{
    struct run *run = trial_baseline(
        trial, (struct script){.passes = 3, .interleaved = true, .noise = 0.002, .change = change});
    for (size_t i = 0; i < run->series_count; i++) {
        series_add_use(&run->series[i], "common", 0);
        series_add_use(&run->series[i], "own", 0);
        series_add_use(&run->series[i], "common", 1);
        series_add_use(&run->series[i], i == 0 ? "edit" : "own", 1);
    }
    return run;
}

static void scale_modified_arm(struct series *series, double factor)
{
    struct samples *samples = &series->samples;
    for (size_t i = 0; i < samples->count; i++)
        samples->durations_ns[i] =
            (int64_t)((double)samples->durations_ns[i] * (samples->arms[i] ? factor : 1));
}

static void add_noise(struct trial *trial, struct series *series, double most_ns)
{
    for (size_t i = 0; i < series->samples.count; i++)
        series->samples.durations_ns[i] += (int64_t)dice_uniform(&trial->dice, 0, most_ns);
}

static void assert_summary(const struct trial *trial, const char *opening, const char *later)
{
    const char *summary = text_at(trial->reply, "summary");
    if (strncmp(summary, opening, strlen(opening)) != 0 || !strstr(summary, later))
        fail_msg("the summary is: %s", summary);
}

static bool is_true_of(const struct trial *trial, const char *row, const char *key)
{
    return json_is_true(json_object_get(trial_row(trial, row), key));
}

static void the_swapped_pass_leads_though_another_moved_more(void **state)
{
    struct trial *trial = *state;
    scale_modified_arm(&add_swap(trial, -0.1)->series[1], 0.7);
    trial_compare(trial);
    assert_verdict(trial->reply, "faster");
    assert_summary(trial, "pass 0 is 10% faster",
                   "%). pass 1, which was not swapped, is 30% faster (");
    assert_true(is_true_of(trial, "pass 0", "swapped"));
    assert_false(is_true_of(trial, "pass 1", "swapped"));
}

static void a_side_effect_alone_decides_nothing(void **state)
{
    struct trial *trial = *state;
    for (int sign = -1; sign <= 1; sign += 2) {
        trial_clear(trial);
        struct run *run = add_swap(trial, 0);
        add_noise(trial, &run->series[0], 2e7);
        scale_modified_arm(&run->series[1], 1 + sign * 0.04);
        trial_compare(trial);
        assert_verdict(trial->reply, "inconclusive");
        assert_summary(trial, "pass 0 is undecided", ", probably as a side effect.");
        assert_verdict(trial_row(trial, "pass 1"), sign < 0 ? "faster" : "slower");
        assert_false(is_true_of(trial, "pass 1", "decides"));
        assert_true(mentions(trial_row(trial, "pass 1"), "reason", "It was not swapped"));
    }
}

static void a_saving_stands_against_a_side_effect_only_if_the_total_shows_it(void **state)
{
    struct trial *trial = *state;
    scale_modified_arm(&add_swap(trial, -0.5)->series[1], 1.05);
    trial_compare(trial);
    assert_verdict(trial->reply, "faster");
    assert_summary(trial, "pass 0 is 50% faster", "pass 1, which was not swapped, is 5.0% slower");

    trial_clear(trial);
    struct run *run = add_swap(trial, -0.05);
    scale_modified_arm(&run->series[1], 1.04);
    add_noise(trial, &run->series[2], 2e7);
    trial_compare(trial);
    assert_verdict(trial->reply, "inconclusive");
    assert_summary(trial, "pass 0 is 5.0% faster", "The work may only have moved.");
}

static void a_cost_elsewhere_counts_if_the_total_shows_it(void **state)
{
    struct trial *trial = *state;
    scale_modified_arm(&add_swap(trial, -0.1)->series[1], 1.4);
    trial_compare(trial);
    assert_verdict(trial->reply, "slower");
    assert_summary(trial, "pass 0 is 10% faster", "%), but total GPU time is 10% slower (");
    assert_true(mentions(trial->reply, "summary", "pass 1, which was not swapped, is 40% slower"));
}

static void a_cost_elsewhere_counts_though_the_total_stays_within_the_threshold(void **state)
{
    struct trial *trial = *state;
    scale_modified_arm(&add_swap(trial, -0.05)->series[1], 1.09);
    trial_compare(trial);
    assert_verdict(json_object_get(trial->reply, "total"), "same");
    assert_verdict(trial->reply, "slower");
    assert_summary(trial, "pass 0 is 5.0% faster", "pass 1, which was not swapped, is 9.0% slower");
}

static void an_ignored_saving_does_not_pay_for_a_cost_elsewhere(void **state)
{
    struct trial *trial = *state;
    const struct {
        double factor;
        const char *verdict;
    } cases[] = {{1.3, "slower"}, {1.04, "inconclusive"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        trial_clear(trial);
        struct run *run = add_swap(trial, -0.05);
        scale_modified_arm(&run->series[1], cases[i].factor);
        scale_modified_arm(&run->series[2], 0.5);
        run_set(run, FIELD_CONFIG, "{\"rules\": [{\"pass\": \"pass 2\", \"ignore\": true}]}");
        trial_compare(trial);
        assert_verdict(json_object_get(trial->reply, "total"), "faster");
        assert_verdict(trial->reply, cases[i].verdict);
    }
}

/* Somewhere on the way, the parent is faster but too noisy to be sure of among so many series. */
static void a_noisy_parent_does_not_let_a_saving_stand_against_a_side_effect(void **state)
{
    struct trial *trial = *state;
    for (int step = 10; step <= 30; step++) {
        trial_clear(trial);
        trial->dice = (struct dice){1};
        struct run *run = add_swap(trial, -0.1);
        struct series swapped = run->series[0];
        run->series[0] = run->series[2];
        run->series[2] = swapped;
        run->series[2].parent = 0;
        scale_modified_arm(&run->series[0], 0.8);
        add_noise(trial, &run->series[0], step * 2.5e5);
        scale_modified_arm(&run->series[1], 1.2);
        trial_compare(trial);
        assert_verdict(trial->reply, "inconclusive");
    }
}

static void a_cost_elsewhere_counts_if_the_swapped_pass_is_the_same(void **state)
{
    struct trial *trial = *state;
    scale_modified_arm(&add_swap(trial, 0)->series[1], 1.04);
    trial_compare(trial);
    assert_verdict(json_object_get(trial->reply, "total"), "same");
    assert_verdict(trial->reply, "slower");
    assert_summary(trial, "pass 0 is the same, but pass 1, which was not swapped, is 4.0% slower",
                   "");
}

static void a_pass_stands_in_for_a_draw_that_cannot_be_timed(void **state)
{
    struct trial *trial = *state;
    struct run *run = trial_baseline(
        trial, (struct script){.passes = 2, .interleaved = true, .noise = 0.002, .change = 0.1});
    scale_modified_arm(&run->series[1], 1.3);
    struct series *draw = run_add_series(run, "draw", KIND_DRAW, 1, 0);
    draw->parent = 0;
    draw->flags = SERIES_NOT_MEASURABLE;
    series_add_use(draw, "edit", 1);
    trial_compare(trial);
    assert_summary(trial, "pass 0 is 10% slower", "pass 1, which was not swapped,");
}

static void a_settled_run_is_not_told_to_record_for_longer(void **state)
{
    struct trial *trial = *state;
    add_noise(trial, &add_swap(trial, -0.3)->series[1], 2e7);
    trial_compare(trial);
    assert_true(mentions(trial->reply, "advice", "Record for longer"));
    trial->sequential = true;
    trial_compare(trial);
    assert_true(json_is_true(json_object_get(trial->reply, "settled")));
    assert_false(mentions(trial->reply, "advice", "Record for longer"));
}

static int count_wrong_ways(bool names_shader)
{
    const struct watch watch = {&SCENES[SCENE_STARVED],    -0.3,
                                COMPARE_DEFAULT_THRESHOLD, 600,
                                .side_effect = -0.5,       .names_shader = names_shader};
    struct dice dice = {9};
    int wrong = 0;
    for (int i = 0; i < 20; i++)
        wrong += watch_run(&watch, &dice).wrong_way;
    return wrong;
}

static void an_effect_on_the_next_frame_does_not_reverse_the_verdict(void **state)
{
    (void)state;
    assert_in_range(count_wrong_ways(false), 3, 20);
    assert_int_equal(count_wrong_ways(true), 0);
}

/* Both arms lose the same time: one in waits throughout, the other in a single spell. */
static void one_arms_spikes_do_not_count_while_the_others_are_dropped(void **state)
{
    struct trial *trial = *state;
    struct samples *pass = &add_swap(trial, 0)->series->samples;
    size_t seen[2] = {0};
    for (size_t i = 0; i < pass->count; i++) {
        size_t place = seen[pass->arms[i]]++;
        bool waits = pass->arms[i] ? place % 30 == 15 : place < 60 && place % 6 == 3;
        pass->durations_ns[i] += waits ? 10000000 : 0;
    }
    const json_t *row = trial_compare(trial);
    assert_near(number_at(row, "raw_change"), 0, 0.001);
    assert_verdict(row, "inconclusive");
    assert_true(covers(row, 0));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TRIAL_TEST(the_swapped_pass_leads_though_another_moved_more),
        TRIAL_TEST(a_side_effect_alone_decides_nothing),
        TRIAL_TEST(a_saving_stands_against_a_side_effect_only_if_the_total_shows_it),
        TRIAL_TEST(a_cost_elsewhere_counts_if_the_total_shows_it),
        TRIAL_TEST(a_cost_elsewhere_counts_though_the_total_stays_within_the_threshold),
        TRIAL_TEST(an_ignored_saving_does_not_pay_for_a_cost_elsewhere),
        TRIAL_TEST(a_noisy_parent_does_not_let_a_saving_stand_against_a_side_effect),
        TRIAL_TEST(a_cost_elsewhere_counts_if_the_swapped_pass_is_the_same),
        TRIAL_TEST(a_pass_stands_in_for_a_draw_that_cannot_be_timed),
        TRIAL_TEST(a_settled_run_is_not_told_to_record_for_longer),
        cmocka_unit_test(an_effect_on_the_next_frame_does_not_reverse_the_verdict),
        TRIAL_TEST(one_arms_spikes_do_not_count_while_the_others_are_dropped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
