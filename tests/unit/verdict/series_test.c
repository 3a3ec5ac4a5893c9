/* What counts as a series' cost. */
#include <math.h>
#include <stdio.h>

#include "common/samples.h"
#include "daemon/analysis/verdict/stays.h"
#include "tests/unit/verdict/trial.h"

static void a_cost_in_one_frame_of_sixty_counts_in_full(void **state)
{
    struct trial *trial = *state;
    trial_twins(trial, 1);
    for (size_t i = 30; i < 600; i += 60)
        trial->candidate->series->samples.durations_ns[i] *= 4;
    const json_t *row = trial_compare(trial), *tail = json_object_get(row, "tail");
    assert_verdict(row, "slower");
    assert_near(number_at(row, "change"), 0.05, 0.002);
    assert_near(number_at(tail, "candidate_hitches"), 10, 0);
    assert_near(number_at(tail, "candidate_p99_ns"), 4e6, 5e4);
    assert_near(number_at(tail, "baseline_p99_ns"), 1e6, 1e4);
}

static void a_stray_outlier_is_pulled_in_but_not_called_the_same(void **state)
{
    struct trial *trial = *state;
    trial_twins(trial, 1);
    trial->candidate->series->samples.durations_ns[0] *= 61;
    const json_t *row = trial_compare(trial);
    assert_near(number_at(row, "change"), 0, 0.002);
    assert_near(number_at(row, "raw_change"), 0.1, 0.002);
    assert_verdict(row, "inconclusive");
    assert_true(mentions(row, "reason", "stray outliers"));
}

static void a_skipped_frame_costs_nothing_but_a_lost_reading_is_unknown(void **state)
{
    struct trial *trial = *state;
    trial_twins(trial, 1);
    run_add_steady(trial->baseline, "shadows", KIND_PASS, 500000, 1);
    run_add_steady(trial->candidate, "shadows", KIND_PASS, 500000, 2);
    for (size_t i = 0; i < 600; i += 2)
        trial->candidate->series->samples.durations_ns[i] = DURATION_LOST;
    assert_verdict(trial_compare(trial), "same");
    assert_near(number_at(trial_row(trial, "shadows"), "change"), -0.5, 0.002);
    assert_near(number_at(json_object_get(trial->reply, "total"), "change"), -1.0 / 6, 0.003);
    assert_true(mentions(trial->reply, "warnings", "lost 300"));
}

static void a_new_pass_shows_in_the_total(void **state)
{
    struct trial *trial = *state;
    trial_twins(trial, 1);
    run_add_steady(trial->candidate, "bloom", KIND_PASS, 200000, 1);
    run_add_steady(trial->baseline, "draw", KIND_DRAW, 900000, 1)->parent = 0;
    trial_compare(trial);
    const json_t *bloom = trial_row(trial, "bloom"), *draw = trial_row(trial, "draw");
    assert_verdict(bloom, "added");
    assert_true(isnan(number_at(bloom, "baseline_ns")) &&
                mentions(bloom, "baseline_series", "null"));
    assert_verdict(draw, "removed");
    assert_near(number_at(draw, "parent"), 0, 0);
    assert_near(number_at(json_object_get(trial->reply, "total"), "change"), 0.2, 0.003);
    assert_verdict(trial->reply, "slower");
}

static void cpu_series_neither_use_the_probe_nor_decide(void **state)
{
    struct trial *trial = *state;
    trial_twins(trial, 1);
    run_add_steady(trial->baseline, "update", KIND_JS, 1000000, 1);
    run_add_steady(trial->candidate, "update", KIND_JS, 2000000, 1);
    trial_compare(trial);
    assert_evidence(trial_row(trial, "update"), "none");
    assert_verdict(trial_row(trial, "update"), "slower");
    assert_verdict(trial->reply, "same");
}

static void a_frame_time_decides_and_vsync_is_pointed_out(void **state)
{
    struct trial *trial = *state;
    trial_twins(trial, 1);
    run_add_steady(trial->baseline, "frame", KIND_FRAME, FRAME_NS, 1);
    run_add_steady(trial->candidate, "frame", KIND_FRAME, 21000000, 1);
    trial_compare(trial);
    assert_verdict(trial->reply, "slower");
    assert_true(mentions(trial->reply, "warnings", "vsync at 60 Hz"));
}

static void zero_durations_give_no_ratio(void **state)
{
    struct trial *trial = *state;
    trial_twins(trial, 1);
    run_add_steady(trial->baseline, "idle", KIND_PASS, 0, 1);
    run_add_steady(trial->candidate, "idle", KIND_PASS, 0, 1);
    run_add_steady(trial->baseline, "woken", KIND_PASS, 0, 1);
    run_add_steady(trial->candidate, "woken", KIND_PASS, 50000, 1);
    trial_compare(trial);
    assert_verdict(trial_row(trial, "idle"), "same");
    assert_verdict(trial_row(trial, "woken"), "slower");
    assert_true(isnan(number_at(trial_row(trial, "woken"), "change")));
    assert_true(mentions(trial->reply, "warnings", "woken measured as zero"));
}

static void a_change_under_a_microsecond_is_the_same(void **state)
{
    struct trial *trial = *state;
    trial_twins(trial, 1);
    run_add_steady(trial->baseline, "tiny", KIND_PASS, 8000, 1);
    run_add_steady(trial->candidate, "tiny", KIND_PASS, 8400, 1);
    trial_compare(trial);
    assert_verdict(trial_row(trial, "tiny"), "same");
    assert_near(number_at(trial_row(trial, "tiny"), "tolerance"), 0.125, 1e-9);
}

static void a_part_of_the_runs_can_be_compared(void **state)
{
    struct trial *trial = *state;
    trial_twins(trial, 1);
    for (size_t i = 0; i < 300; i++)
        trial->candidate->series->samples.durations_ns[i] *= 2;
    trial->from_ns = 300 * FRAME_NS;
    const json_t *row = trial_compare(trial);
    assert_verdict(row, "same");
    assert_near(number_at(row, "candidate_frames"), 300, 0);

    trial->from_ns = 1000 * FRAME_NS;
    trial_compare(trial);
    assert_verdict(trial->reply, "inconclusive");
}

static void empty_runs_are_undecided(void **state)
{
    struct trial *trial = *state;
    trial->baseline[trial->baseline_count++] = run_empty();
    trial->candidate[trial->candidate_count++] = run_empty();
    run_add_series(trial->candidate, "nothing yet", KIND_PASS, 1, COLUMN_ALL);
    trial_compare(trial);
    assert_verdict(trial->reply, "inconclusive");
    assert_true(json_is_null(json_object_get(trial->reply, "total")));
}

static void series_are_matched_by_name_in_any_order(void **state)
{
    enum {
        COUNT = 3000
    };
    struct trial *trial = *state;
    trial->baseline[trial->baseline_count++] = run_empty();
    trial->candidate[trial->candidate_count++] = run_empty();
    for (int64_t i = 0; i < 2 * COUNT; i++) {
        char name[32];
        int64_t ns = 1000 + (i < COUNT ? i : 2 * COUNT - 1 - i);
        snprintf(name, sizeof name, "kernel %d", (int)ns);
        struct series *series =
            run_add_series(i < COUNT ? trial->baseline : trial->candidate, name, KIND_DRAW, 1, 0);
        samples_append(&series->samples, &(struct samples){.count = 1, .durations_ns = &ns});
    }
    trial_compare(trial);
    const json_t *rows = json_object_get(trial->reply, "series");
    assert_int_equal(json_array_size(rows), COUNT);
    for (size_t i = 0; i < COUNT; i++)
        assert_near(number_at(json_array_get(rows, i), "raw_change"), 0, 0);
}

static void a_digest_is_small_however_many_series(void **state)
{
    struct trial *trial = *state;
    struct buffer digest = {0};
    struct error err;
    struct run *run = trial_baseline(
        trial, (struct script){.passes = 100, .probe_share = 0.25, .core = {.end = 0.5}});
    assert_true(digest_make(run, &digest, &err));
    struct stays stays;
    assert_in_range(digest.size - stays_read(&digest, &stays), 1000, 10000);
    buffer_free(&digest);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TRIAL_TEST(a_cost_in_one_frame_of_sixty_counts_in_full),
        TRIAL_TEST(a_stray_outlier_is_pulled_in_but_not_called_the_same),
        TRIAL_TEST(a_skipped_frame_costs_nothing_but_a_lost_reading_is_unknown),
        TRIAL_TEST(a_new_pass_shows_in_the_total),
        TRIAL_TEST(cpu_series_neither_use_the_probe_nor_decide),
        TRIAL_TEST(a_frame_time_decides_and_vsync_is_pointed_out),
        TRIAL_TEST(zero_durations_give_no_ratio),
        TRIAL_TEST(a_change_under_a_microsecond_is_the_same),
        TRIAL_TEST(a_part_of_the_runs_can_be_compared),
        TRIAL_TEST(empty_runs_are_undecided),
        TRIAL_TEST(series_are_matched_by_name_in_any_order),
        TRIAL_TEST(a_digest_is_small_however_many_series),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
