/* What must hold of any comparison, tried on runs of every sort. */
#include <math.h>

#include "tests/unit/verdict/trial.h"

enum {
    TRIALS = 150,
};

static double either(struct dice *dice, double value)
{
    return dice_uniform(dice, 0, 1) < 0.5 ? value : 0;
}

static struct script any_script(struct dice *dice)
{
    static const size_t LENGTHS[] = {1, 2, 5, 9, 40, 300, 300, 300};
    return (struct script){
        .frames = LENGTHS[(int)dice_uniform(dice, 0, 8)],
        .passes = 2,
        .pass_ns = 5e7,
        .noise = dice_uniform(dice, 0, 0.03),
        .correlation = either(dice, 0.9),
        .second_mode = either(dice, either(dice, 0.1)),
        .camera = either(dice, 0.4),
        .most_calls = (unsigned)either(dice, either(dice, 3)),
        .probe_share = either(dice, 0.25),
        .probe_noise = 0.002,
        .clock_readings = either(dice, 1) > 0,
    };
}

static void add_any_runs(struct trial *trial)
{
    struct script script = any_script(&trial->dice);
    script.core = (struct course){either(&trial->dice, 0.1), either(&trial->dice, 0.2),
                                  either(&trial->dice, 0.4)};
    trial_baseline(trial, script);
    script.core = (struct course){either(&trial->dice, 0.1), either(&trial->dice, 0.2),
                                  either(&trial->dice, 0.6)};
    script.change = dice_uniform(&trial->dice, -0.3, 0.3);
    script.camera_at = either(&trial->dice, 7);
    trial_candidate(trial, script);
}

struct figures {
    double change, low, high; /* logarithms */
};

static struct figures figures_of(const json_t *row)
{
    return (struct figures){log1p(number_at(row, "change")), log1p(number_at(row, "low")),
                            log1p(number_at(row, "high"))};
}

static void assert_figures(struct figures a, struct figures b, double margin)
{
    if (isnan(a.change) && isnan(b.change))
        return;
    assert_near(a.change - b.change, 0, margin);
    assert_near(a.low - b.low, 0, margin);
    assert_near(a.high - b.high, 0, margin);
}

static void swapping_the_sides_inverts_the_change(void **state)
{
    struct trial *trial = *state;
    for (int i = 0; i < TRIALS; i++) {
        add_any_runs(trial);
        struct figures forward = figures_of(trial_compare(trial));
        struct run baseline = trial->baseline[0];
        trial->baseline[0] = trial->candidate[0];
        trial->candidate[0] = baseline;
        struct figures back = figures_of(trial_compare(trial));
        assert_figures(forward, (struct figures){-back.change, -back.high, -back.low}, 1e-6);
        trial_clear(trial);
    }
}

static void scale_durations(struct run *run, int64_t factor)
{
    for (size_t i = 0; i < run->series_count; i++) {
        for (size_t k = 0; k < run->series[i].samples.count; k++)
            run->series[i].samples.durations_ns[k] *= factor;
    }
}

/* The passes are long, so that the allowances that are in nanoseconds hardly count. */
static void the_unit_changes_nothing(void **state)
{
    struct trial *trial = *state;
    for (int i = 0; i < TRIALS; i++) {
        add_any_runs(trial);
        struct figures before = figures_of(trial_compare(trial));
        scale_durations(trial->baseline, 1000);
        scale_durations(trial->candidate, 1000);
        assert_figures(before, figures_of(trial_compare(trial)), 1e-4);
        trial_clear(trial);
    }
}

static void a_run_against_itself_is_never_faster_or_slower(void **state)
{
    struct trial *trial = *state;
    for (int i = 0; i < TRIALS; i++) {
        struct script script = any_script(&trial->dice);
        script.core = (struct course){0, either(&trial->dice, 0.3), either(&trial->dice, 0.5)};
        script.pass_ns = either(&trial->dice, 1e6) + 2e4;
        script.tick_ns = (int64_t)either(&trial->dice, 65536);
        struct dice before = trial->dice;
        trial_baseline(trial, script);
        trial->dice = before;
        trial_candidate(trial, script);

        const json_t *row = trial_compare(trial);
        assert_false(mentions(trial->reply, "verdict", "faster") ||
                     mentions(trial->reply, "verdict", "slower"));
        assert_false(mentions(row, "verdict", "faster") || mentions(row, "verdict", "slower"));
        assert_true(isnan(number_at(row, "change")) || covers(row, 0));
        trial_clear(trial);
    }
}

static void reverse(int64_t *values, size_t count)
{
    for (size_t i = 0; i < count / 2; i++) {
        int64_t value = values[i];
        values[i] = values[count - 1 - i];
        values[count - 1 - i] = value;
    }
}

static void the_order_of_recording_changes_nothing(void **state)
{
    struct trial *trial = *state;
    for (int i = 0; i < TRIALS; i++) {
        add_any_runs(trial);
        struct figures before = figures_of(trial_compare(trial));
        for (size_t k = 0; k < trial->candidate->series_count; k++) {
            struct samples *samples = &trial->candidate->series[k].samples;
            reverse(samples->durations_ns, samples->count);
            reverse(samples->starts_ns, samples->count);
            reverse(samples->frames, samples->count);
        }
        assert_figures(before, figures_of(trial_compare(trial)), 1e-6);
        trial_clear(trial);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TRIAL_TEST(swapping_the_sides_inverts_the_change),
        TRIAL_TEST(the_unit_changes_nothing),
        TRIAL_TEST(a_run_against_itself_is_never_faster_or_slower),
        TRIAL_TEST(the_order_of_recording_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
