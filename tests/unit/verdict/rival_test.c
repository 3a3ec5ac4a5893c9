/* Another program on the GPU, whether the runs say so or only their spikes do. */
#include <math.h>
#include <string.h>

#include "tests/unit/verdict/trial.h"

#define MS INT64_C(1000000)
#define assert_gate(trial, status)                                                                 \
    assert_string_equal(text_at(json_object_get((trial)->reply, "gate"), "status"), status)

static const char BUDGET[] = "{\"rules\": [{\"pass\": \"pass 0\", \"budget\": \"1.03ms\"}]}";

static void share(struct run *run)
{
    struct condition *condition = ARRAY_PUSH(run->head.conditions, run->head.condition_count);
    assert_non_null(condition);
    *condition = (struct condition){strdup("shared_gpu"), strdup("yes")};
}

static void add_spikes(struct series *series, size_t every, int64_t ns)
{
    for (size_t i = 0; i < series->samples.count; i += every)
        series->samples.durations_ns[i] += ns;
}

/* As on an H100 beside a light CUDA program: its slices strike the passes at random, but the frames
 * in its own rhythm. Returns the candidate's frame time. */
static struct series *meet_light_rival(struct trial *trial, int64_t frame_ns)
{
    struct script script = {.passes = 3, .probe_share = 0.3, .noise = 0.001};
    run_add_steady(trial_baseline(trial, script), "frame", KIND_FRAME, frame_ns, 1);
    script.intrusions = 0.06;
    return run_add_steady(trial_candidate(trial, script), "frame", KIND_FRAME, frame_ns, 1);
}

static void a_light_rival_in_a_rhythm_does_not_make_the_frame_slower(void **state)
{
    struct trial *trial = *state;
    add_spikes(meet_light_rival(trial, 7 * MS / 2), 10, 2 * MS);
    trial_compare(trial);
    assert_near(number_at(trial_row(trial, "frame"), "raw_change"), 0.057, 0.001);
    assert_verdict(trial_row(trial, "frame"), "inconclusive");
    assert_verdict(trial->reply, "inconclusive");
    assert_true(mentions(trial->reply, "advice", "Close other programs"));
}

static void nor_do_slices_too_short_to_stand_out_in_a_frame(void **state)
{
    struct trial *trial = *state;
    add_spikes(meet_light_rival(trial, 6 * MS), 1, 3 * MS / 20);
    trial_compare(trial);
    assert_verdict(trial_row(trial, "frame"), "inconclusive");
}

static void a_frame_that_grew_by_more_than_the_spikes_is_slower(void **state)
{
    struct trial *trial = *state;
    add_spikes(meet_light_rival(trial, 4 * MS), 1, MS);
    trial_compare(trial);
    assert_verdict(trial->reply, "slower");
}

static void spikes_of_a_rival_break_no_budget(void **state)
{
    struct trial *trial = *state;
    struct script script = {.frames = 6000, .passes = 3, .probe_share = 0.3};
    trial_baseline(trial, script);
    script.intrusions = 0.06;
    run_set(trial_candidate(trial, script), FIELD_CONFIG, BUDGET);
    trial_compare(trial);
    assert_gate(trial, "undecided");
}

static void a_shared_gpu_allows_no_verdict_unless_forced(void **state)
{
    struct trial *trial = *state;
    trial_baseline(trial, (struct script){.probe_share = 0.3});
    share(trial_candidate(trial, (struct script){.probe_share = 0.3, .change = 0.37}));
    strcpy(trial->candidate->head.id, "c0ffee");
    assert_verdict(trial_compare(trial), "incomparable");
    assert_true(mentions(trial->reply, "reason", "used the GPU during run c0ffee"));
    assert_true(mentions(trial->reply, "advice", "Close other programs"));

    share(trial->baseline);
    const json_t *row = trial_compare(trial);
    assert_verdict(trial->reply, "inconclusive");
    assert_true(isnan(number_at(row, "change")));
    assert_true(mentions(row, "reason", "another program"));
    assert_true(mentions(trial->reply, "summary", "another program"));
    assert_true(mentions(trial->reply, "advice", "Close other programs"));

    run_set(trial->candidate, FIELD_CONFIG, BUDGET);
    trial_compare(trial);
    assert_gate(trial, "undecided");
    assert_true(mentions(json_object_get(trial->reply, "gate"), "reasons", "puts it over"));

    trial->force = true;
    assert_verdict(trial_compare(trial), "slower");
}

static void arms_and_runs_in_turns_are_judged_on_a_shared_gpu(void **state)
{
    struct trial *trial = *state;
    share(trial_baseline(trial, (struct script){.interleaved = true, .change = 0.1}));
    assert_verdict(trial_compare(trial), "slower");

    for (int in_turns = 0; in_turns < 2; in_turns++) {
        trial_clear(trial);
        for (int64_t i = 1; i <= 4; i++) {
            struct script script = {.probe_share = 0.3, .started_at_s = 100 * i};
            share(trial_baseline(trial, script));
            script.change = 0.1;
            script.started_at_s += in_turns ? 50 : 1000;
            share(trial_candidate(trial, script));
        }
        assert_verdict(trial_compare(trial), in_turns ? "slower" : "inconclusive");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TRIAL_TEST(a_light_rival_in_a_rhythm_does_not_make_the_frame_slower),
        TRIAL_TEST(nor_do_slices_too_short_to_stand_out_in_a_frame),
        TRIAL_TEST(a_frame_that_grew_by_more_than_the_spikes_is_slower),
        TRIAL_TEST(spikes_of_a_rival_break_no_budget),
        TRIAL_TEST(a_shared_gpu_allows_no_verdict_unless_forced),
        TRIAL_TEST(arms_and_runs_in_turns_are_judged_on_a_shared_gpu),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
