/* Which runs may be compared, and figures read off a debugger by hand. */
#include <math.h>
#include <string.h>

#include "common/samples.h"
#include "tests/unit/verdict/trial.h"

/* A capture of one number, locked at a level. */
static struct run capture(double ms, enum level level)
{
    struct run run = run_empty();
    int64_t ns = llround(ms * 1e6);
    samples_append(&run_add_series(&run, "lighting", KIND_PASS, 1, 0)->samples,
                   &(struct samples){.count = 1, .durations_ns = &ns});
    run_add_reading(&run, 0, STATE_LEVEL, level);
    run_add_reading(&run, 0, STATE_LOCKED, 1);
    run_set(&run, FIELD_TIMING, "capture");
    return run;
}

static void add_captures(struct trial *trial, double baseline_ms, double candidate_ms)
{
    trial->baseline[trial->baseline_count++] = capture(baseline_ms, LEVEL_MEDIUM);
    trial->candidate[trial->candidate_count++] = capture(candidate_ms, LEVEL_MEDIUM);
}

static void single_readings_decide_only_a_large_change(void **state)
{
    struct trial *trial = *state;
    add_captures(trial, 2.5, 3.0);
    const json_t *row = trial_compare(trial);
    assert_evidence(row, "locked");
    assert_verdict(row, "inconclusive");
    assert_true(mentions(row, "states", "medium, locked"));
    assert_true(mentions(trial->reply, "advice", "at least five"));
    assert_true(mentions(trial->reply, "warnings", "too short"));

    trial->candidate->series->samples.durations_ns[0] = 5000000;
    assert_verdict(trial_compare(trial), "slower");
}

static void a_single_reading_of_the_cpu_decides_nothing(void **state)
{
    struct trial *trial = *state;
    add_captures(trial, 0.13, 28);
    static const enum kind KINDS[] = {KIND_COMPILE, KIND_CPU, KIND_JS};
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        trial->baseline->series->kind = trial->candidate->series->kind = KINDS[i];
        const json_t *row = trial_compare(trial);
        assert_verdict(row, "inconclusive");
        assert_verdict(trial->reply, "inconclusive");
        assert_true(mentions(row, "reason", "too few readings"));
        assert_near(number_at(row, "raw_change"), 214, 1);
    }
}

static void five_readings_a_side_decide_a_small_one(void **state)
{
    static const double BASELINE_MS[] = {2.7, 2.8, 2.7, 2.6, 2.7},
                        CANDIDATE_MS[] = {2.4, 2.5, 2.5, 2.4, 2.4};
    struct trial *trial = *state;
    for (size_t i = 0; i < COUNT_OF(BASELINE_MS); i++)
        add_captures(trial, BASELINE_MS[i], CANDIDATE_MS[i]);
    const json_t *row = trial_compare(trial);
    assert_verdict(trial->reply, "faster");
    assert_near(number_at(row, "change"), -0.096, 0.002);
}

static void a_capture_and_a_live_run_are_incomparable_unless_forced(void **state)
{
    struct trial *trial = *state;
    add_captures(trial, 2.7, 5);
    run_set(trial->candidate, FIELD_TIMING, "live");
    trial->candidate->reading_count = 0;
    const json_t *row = trial_compare(trial);
    assert_verdict(trial->reply, "incomparable");
    assert_verdict(row, "incomparable");
    assert_true(mentions(trial->reply, "reason", "locked at medium"));
    assert_true(isnan(number_at(row, "change")));
    assert_near(number_at(row, "raw_change"), 0.852, 0.001);

    trial->force = true;
    assert_true(covers(trial_compare(trial), 0));
    assert_true(json_is_null(json_object_get(trial->reply, "reason")));
    assert_true(mentions(trial->reply, "warnings", "compared anyway"));
}

static void lock(struct run *run, enum level level)
{
    run_add_reading(run, 0, STATE_LEVEL, level);
    run_add_reading(run, 0, STATE_LOCKED, 1);
}

static void different_locks_need_a_probe(void **state)
{
    struct trial *trial = *state;
    for (int probes = 0; probes < 2; probes++) {
        struct script script = {.probe_share = 0.25 * probes};
        lock(trial_baseline(trial, script), LEVEL_MAXIMUM);
        script.core = (struct course){.start = 0.5, .end = 0.5};
        lock(trial_candidate(trial, script), LEVEL_MEDIUM);
        assert_verdict(trial_compare(trial), probes ? "inconclusive" : "incomparable");
        trial_clear(trial);
    }
}

static void a_lock_that_slipped_or_ended_is_not_believed(void **state)
{
    struct trial *trial = *state;
    lock(trial_baseline(trial, (struct script){.probe_share = 0.25}), LEVEL_MAXIMUM);
    lock(trial_candidate(trial, (struct script){.probe_share = 0.25, .core = {0, 0.2, 0.5}}),
         LEVEL_MAXIMUM);
    assert_verdict(trial_compare(trial), "same");
    assert_true(mentions(trial->reply, "warnings", "measured speed"));

    trial_clear(trial);
    lock(trial_baseline(trial, (struct script){0}), LEVEL_MAXIMUM);
    lock(trial_candidate(trial, (struct script){0}), LEVEL_MAXIMUM);
    assert_evidence(trial_compare(trial), "locked");
    trial->candidate->readings[0].end_ns = trial->candidate->readings[1].end_ns = 100 * FRAME_NS;
    assert_evidence(trial_compare(trial), "none");
}

static void another_device_benchmark_or_condition_is_named(void **state)
{
    struct trial *trial = *state;
    struct run_head *head = &trial->candidate->head;
    add_captures(trial, 1, 1);
    struct condition *condition = ARRAY_PUSH(head->conditions, head->condition_count);
    assert_non_null(condition);
    *condition = (struct condition){strdup("resolution"), strdup("4K")};
    assert_verdict(trial_compare(trial), "incomparable");
    assert_true(mentions(trial->reply, "reason", "resolution differs"));

    run_set(trial->candidate, FIELD_BENCHMARK, "sponza");
    trial_compare(trial);
    assert_true(mentions(trial->reply, "reason", "default and sponza"));

    head->device = 2;
    trial_compare(trial);
    assert_true(mentions(trial->reply, "reason", "different devices"));

    add_captures(trial, 1, 1);
    trial->baseline->head.device = 0;
    run_set(trial->candidate, FIELD_BENCHMARK, "default");
    trial_compare(trial);
    assert_true(mentions(trial->reply, "reason", "different devices"));
}

static void a_changed_driver_and_an_unnamed_device_are_warned_of(void **state)
{
    struct trial *trial = *state;
    add_captures(trial, 1, 1);
    run_set(trial->baseline, FIELD_DRIVER, "580");
    run_set(trial->candidate, FIELD_DRIVER, "590");
    trial->candidate->head.device = 0;
    trial_compare(trial);
    assert_true(mentions(trial->reply, "warnings", "580 and 590"));
    assert_true(mentions(trial->reply, "warnings", "names its device"));
}

static void a_plain_run_has_no_arms_to_compare(void **state)
{
    struct trial *trial = *state;
    struct comparison *comparison = NULL;
    struct error err;
    struct compare_request request = {.baseline = trial_baseline(trial, (struct script){0}),
                                      .baseline_count = 1,
                                      .from_ns = TIME_UNKNOWN,
                                      .to_ns = TIME_UNKNOWN};
    assert_false(compare_runs(&request, &comparison, &err));
    assert_int_equal(err.kind, ERROR_INPUT);
    assert_non_null(strstr(err.message, "not interleaved"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TRIAL_TEST(single_readings_decide_only_a_large_change),
        TRIAL_TEST(a_single_reading_of_the_cpu_decides_nothing),
        TRIAL_TEST(five_readings_a_side_decide_a_small_one),
        TRIAL_TEST(a_capture_and_a_live_run_are_incomparable_unless_forced),
        TRIAL_TEST(different_locks_need_a_probe),
        TRIAL_TEST(a_lock_that_slipped_or_ended_is_not_believed),
        TRIAL_TEST(another_device_benchmark_or_condition_is_named),
        TRIAL_TEST(a_changed_driver_and_an_unnamed_device_are_warned_of),
        TRIAL_TEST(a_plain_run_has_no_arms_to_compare),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
