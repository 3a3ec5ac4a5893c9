/* Each kind of evidence, and what happens without it. */
#include <math.h>
#include <stdio.h>

#include "tests/unit/verdict/trial.h"

static const struct course HOT = {.start = 0.15, .end = 0.15};
static const struct course HEATS_UP = {.end = 0.15, .step_at = 0.5};

static struct script probed(struct course core, double change)
{
    return (struct script){
        .core = core, .change = change, .probe_share = 0.25, .probe_noise = 0.001, .noise = 0.002};
}

static struct script blind(struct course core, double change, int64_t started_at_s)
{
    return (struct script){
        .core = core, .change = change, .noise = 0.002, .started_at_s = started_at_s};
}

static void the_probe_sees_through_throttling_and_says_so(void **state)
{
    struct trial *trial = *state;
    trial_baseline(trial, probed((struct course){0, 0.15, 0.9}, 0));
    trial_candidate(trial, probed((struct course){0, 0.15, 0.1}, -0.05));
    const json_t *row = trial_compare(trial), *states = json_object_get(row, "states");
    assert_verdict(trial->reply, "faster");
    assert_evidence(row, "probe");
    assert_near(number_at(row, "raw_change"), 0.062, 0.003);
    assert_true(mentions(trial->reply, "summary", "pass 0 is 5.0% faster"));
    assert_true(mentions(trial->reply, "summary", "12% slower during the candidate"));
    assert_int_equal(json_array_size(states), 2);
    assert_string_equal(text_at(json_array_get(states, 1), "label"), "probe at 87% speed");
    assert_true(covers(json_array_get(states, 1), -0.05));
    assert_verdict(trial_row(trial, "arithmetic"), "same");
}

static void a_calm_run_is_used_nearly_whole(void **state)
{
    struct trial *trial = *state;
    struct script script = probed((struct course){.end = 0.03}, 0);
    trial_baseline(trial, script);
    trial_candidate(trial, script);
    const json_t *states = json_object_get(trial_compare(trial), "states");
    double frames = 0;
    for (size_t i = 0; i < json_array_size(states); i++)
        frames += number_at(json_array_get(states, i), "baseline_frames");
    assert_true(frames > 550);
}

static void clock_readings_stand_in_for_a_probe(void **state)
{
    struct trial *trial = *state;
    trial_baseline(trial, (struct script){.clock_readings = true, .noise = 0.002});
    trial_candidate(trial,
                    (struct script){.clock_readings = true, .noise = 0.002, .core = HEATS_UP});
    const json_t *row = trial_compare(trial);
    assert_verdict(row, "same");
    assert_evidence(row, "clock");
    assert_true(mentions(row, "states", "1980 MHz"));
}

static void without_a_shared_state_the_change_is_bounded(void **state)
{
    struct trial *trial = *state;
    trial_baseline(trial, probed((struct course){0}, 0));
    trial_candidate(trial, probed(HOT, -0.05));
    assert_verdict(trial_compare(trial), "inconclusive");
    assert_true(mentions(trial->reply, "advice", "equally warm"));

    trial_clear(trial);
    trial_baseline(trial, probed(HOT, 0));
    trial_candidate(trial, probed((struct course){0}, 0.2));
    assert_verdict(trial_compare(trial), "slower");
}

static void a_response_learned_from_history_closes_the_gap(void **state)
{
    struct trial *trial = *state;
    trial_baseline(trial, probed((struct course){0}, 0));
    trial_candidate(trial, probed(HOT, -0.05));
    trial_history(trial, probed(HEATS_UP, 0));
    const json_t *row = trial_compare(trial);
    assert_verdict(row, "faster");
    assert_near(number_at(row, "change"), -0.05, 0.005);
    assert_true(mentions(row, "reason", "rests on how the series responded"));

    run_set(trial->history, FIELD_TIMING, "capture");
    assert_verdict(trial_compare(trial), "inconclusive");
}

static void probes_of_other_names_are_no_evidence(void **state)
{
    struct trial *trial = *state;
    trial_baseline(trial, probed(HOT, 0));
    struct run *candidate = trial_candidate(trial, probed(HOT, 0.05));
    candidate->series[1].name[0] = candidate->series[2].name[0] = 'x';
    const json_t *row = trial_compare(trial);
    assert_evidence(row, "none");
    assert_verdict(trial->reply, "inconclusive");
    assert_true(mentions(trial->reply, "warnings", "differ in name"));
}

static void unseen_state_hides_small_changes_but_not_large_ones(void **state)
{
    struct trial *trial = *state;
    trial_baseline(trial, blind((struct course){0}, 0, 0));
    trial_candidate(trial, blind(HOT, 0, 0));
    const json_t *row = trial_compare(trial);
    assert_verdict(row, "inconclusive");
    assert_true(mentions(row, "reason", "widened by 20%"));
    assert_true(mentions(trial->reply, "advice", "Interleave"));

    run_free(trial->candidate);
    trial->candidate_count = 0;
    trial_candidate(trial, blind((struct course){0}, 0.3, 0));
    assert_verdict(trial_compare(trial), "slower");
}

static void a_history_of_commits_replaces_the_guess(void **state)
{
    struct trial *trial = *state;
    struct script script = {.frames = 100, .noise = 0.002, .offset = 0.003};
    for (int i = 0; i < 16; i++) {
        char commit[16];
        snprintf(commit, sizeof commit, "c%d", i);
        script.change = i < 8 ? 0 : 0.4; /* an old change, which is no noise */
        run_set(trial_history(trial, script), FIELD_COMMIT, commit);
    }
    script.change = 0;
    trial_baseline(trial, script);
    script.change = 0.05;
    trial_candidate(trial, script);
    const json_t *row = trial_compare(trial);
    assert_verdict(row, "slower");
    assert_true(mentions(row, "reason", "neighbouring commits"));

    for (size_t i = 0; i < trial->history_count; i++)
        run_set(&trial->history[i], FIELD_DIRTY, "true");
    assert_verdict(trial_compare(trial), "inconclusive");
}

static void only_runs_taken_in_turns_are_evidence(void **state)
{
    struct trial *trial = *state;
    for (int i = 0; i < 5; i++) {
        trial_baseline(trial, blind(i == 1   ? HOT
                                    : i == 2 ? HEATS_UP
                                             : (struct course){0},
                                    0, 2 * i + 1));
        trial_candidate(trial, blind(i >= 3 ? HEATS_UP : (struct course){0}, 0.03, 2 * i + 2));
    }
    const json_t *row = trial_compare(trial);
    assert_evidence(row, "repeats");
    assert_verdict(row, "slower");
    assert_true(mentions(row, "reason", "4 and 5 of them"));

    for (int i = 0; i < 5; i++)
        trial->candidate[i].head.started_at_ns += INT64_C(100000000000);
    assert_evidence(trial_compare(trial), "none");
    trial->baseline[2].head.started_at_ns = TIME_UNKNOWN;
    assert_evidence(trial_compare(trial), "none");
    assert_true(mentions(trial->reply, "warnings", "taken in turns"));
}

static void a_cheaper_shader_that_throttles_is_not_simply_faster(void **state)
{
    struct trial *trial = *state;
    for (int i = 0; i < 3; i++) {
        trial_baseline(trial, probed((struct course){0}, 0))->head.started_at_ns = 2 * i + 1;
        trial_candidate(trial, probed((struct course){0, 0.15, 0.2}, -0.05))->head.started_at_ns =
            2 * i + 2;
    }
    const json_t *row = trial_compare(trial);
    assert_true(covers(row, -0.05));
    assert_verdict(row, "inconclusive");
    assert_verdict(trial->reply, "inconclusive");
    assert_true(mentions(trial->reply, "summary", "faster at equal state, but 6.4% slower as run"));
    assert_true(mentions(trial->reply, "warnings", "moves the GPU's state"));
}

static void interleaving_works_with_coarse_timestamps(void **state)
{
    struct trial *trial = *state;
    trial_baseline(
        trial,
        (struct script){.interleaved = true, .change = -0.03, .core = HEATS_UP, .tick_ns = 65536});
    const json_t *row = trial_compare(trial);
    assert_evidence(row, "interleaved");
    assert_verdict(row, "faster");
    assert_true(covers(row, -0.03));
    assert_true(mentions(trial->reply, "warnings", "steps of 65.5"));
}

static void work_in_step_with_a_fixed_order_is_no_change(void **state)
{
    struct trial *trial = *state;
    struct samples *samples =
        &trial_baseline(trial,
                        (struct script){.interleaved = true, .fixed_order = true, .noise = 0.002})
             ->series->samples;
    for (size_t i = 1; i < samples->count; i += 4)
        samples->durations_ns[i] += 200000;
    const json_t *row = trial_compare(trial);
    assert_near(number_at(row, "raw_change"), 0.1, 0.002);
    assert_verdict(row, "inconclusive");
    assert_true(mentions(trial->reply, "advice", "at random"));
}

static void arms_that_follow_each_other_are_two_runs(void **state)
{
    struct trial *trial = *state;
    struct samples *samples =
        &trial_baseline(trial, (struct script){.interleaved = true, .core = HEATS_UP})
             ->series->samples;
    for (size_t i = 0; i < samples->count; i++)
        samples->arms[i] = i >= samples->count / 2;
    const json_t *row = trial_compare(trial);
    assert_evidence(row, "none");
    assert_verdict(row, "inconclusive");
}

static void only_the_same_replay_is_paired(void **state)
{
    struct trial *trial = *state;
    struct script script = probed(HEATS_UP, 0);
    script.camera = 0.4;
    trial_baseline(trial, script);
    script.camera_at = 25;
    script.change = 0.03;
    trial_candidate(trial, script);
    const json_t *row = trial_compare(trial);
    assert_verdict(row, "slower");
    assert_true(mentions(row, "reason", "same replay"));

    struct samples *samples = &trial->candidate->series->samples;
    for (size_t i = 0; i < samples->count; i++)
        samples->durations_ns[i] = (int64_t)(1.2e6 + 3e5 * sin((double)i / 80));
    assert_verdict(trial_compare(trial), "inconclusive");
    assert_true(mentions(trial->reply, "advice", "camera"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TRIAL_TEST(the_probe_sees_through_throttling_and_says_so),
        TRIAL_TEST(a_calm_run_is_used_nearly_whole),
        TRIAL_TEST(clock_readings_stand_in_for_a_probe),
        TRIAL_TEST(without_a_shared_state_the_change_is_bounded),
        TRIAL_TEST(a_response_learned_from_history_closes_the_gap),
        TRIAL_TEST(probes_of_other_names_are_no_evidence),
        TRIAL_TEST(unseen_state_hides_small_changes_but_not_large_ones),
        TRIAL_TEST(a_history_of_commits_replaces_the_guess),
        TRIAL_TEST(only_runs_taken_in_turns_are_evidence),
        TRIAL_TEST(a_cheaper_shader_that_throttles_is_not_simply_faster),
        TRIAL_TEST(interleaving_works_with_coarse_timestamps),
        TRIAL_TEST(work_in_step_with_a_fixed_order_is_no_change),
        TRIAL_TEST(arms_that_follow_each_other_are_two_runs),
        TRIAL_TEST(only_the_same_replay_is_paired),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
