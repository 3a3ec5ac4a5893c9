/* In each situation the 95% interval must hold the truth at least 93% of the time, and be narrow
 * enough to be of use. The figures that this prints are those in docs/accuracy.md. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "daemon/analysis/stats.h"
#include "tests/unit/verdict/trial.h"

enum {
    TRIALS = 300,
};

#define LEAST_COVERAGE 0.93

static double roll(struct trial *trial, double low, double high)
{
    return dice_uniform(&trial->dice, low, high);
}

/* A run with the probes in a quarter of its frames and ordinary noise. */
static struct script usual(double change)
{
    return (struct script){.change = change,
                           .probe_share = 0.25,
                           .probe_noise = 0.002,
                           .noise = 0.01,
                           .offset = 0.0005};
}

static struct course any_step(struct trial *trial, double size)
{
    bool slows = roll(trial, 0, 1) < 0.5;
    return (struct course){slows ? 0 : size, slows ? size : 0, roll(trial, 0.1, 0.9)};
}

/* Each situation gives the script of one run. `change` is 0 for a baseline. */

static struct script sliding_phone(struct trial *trial, double change)
{
    struct script script = usual(change);
    double warmth = roll(trial, 0, 0.08);
    script.frames = 1800;
    script.core = (struct course){.start = warmth, .end = warmth + 0.1};
    script.memory_bound = 0.3;
    return script;
}

static struct script changing_memory_clock(struct trial *trial, double change)
{
    struct script script = usual(change);
    script.memory = any_step(trial, 0.25);
    script.memory_bound = 0.8;
    return script;
}

static struct script readings_of_both_clocks(struct trial *trial, double change)
{
    struct script script = changing_memory_clock(trial, change);
    script.core = any_step(trial, 0.15);
    script.probe_share = 0;
    script.clock_readings = true;
    return script;
}

static struct script second_process(struct trial *trial, double change)
{
    struct script script = usual(change);
    script.passes = 3;
    script.intrusions = roll(trial, 0, 1) < 0.5 ? roll(trial, 0.01, 0.1) : 0;
    return script;
}

static struct script correlated_noise(struct trial *trial, double change)
{
    struct script script = usual(change);
    script.core = any_step(trial, 0.15);
    script.noise = 0.02;
    script.correlation = 0.97;
    return script;
}

static struct script bimodal_pass(struct trial *trial, double change)
{
    struct script script = usual(change);
    script.core = any_step(trial, 0.15);
    script.second_mode = 0.3;
    return script;
}

static struct script rare_second_mode(struct trial *trial, double change)
{
    struct script script = bimodal_pass(trial, change);
    script.second_mode = 0.1;
    return script;
}

static struct script varying_calls(struct trial *trial, double change)
{
    struct script script = usual(change);
    script.core = any_step(trial, 0.15);
    script.most_calls = 4;
    return script;
}

static struct script sparse_probe(struct trial *trial, double change)
{
    struct script script = usual(change);
    script.frames = 1800;
    script.core = any_step(trial, 0.15);
    script.probe_share = 1.0 / 30;
    return script;
}

static struct script noisy_probe(struct trial *trial, double change)
{
    struct script script = usual(change);
    script.core.start = script.core.end = roll(trial, 0, 0.03);
    script.probe_noise = 0.02;
    return script;
}

static struct script coarse_timestamps(struct trial *trial, double change)
{
    struct script script = usual(change);
    script.core = any_step(trial, 0.15);
    script.tick_ns = 65536;
    return script;
}

static struct script shader_that_throttles(struct trial *trial, double change)
{
    struct script script = usual(change);
    script.core = (struct course){0, change != 0 ? 0.15 : 0, roll(trial, 0.1, 0.5)};
    return script;
}

static struct script governor(struct trial *trial, double change)
{
    struct script script = usual(change);
    script.core.start = script.core.end = 0.2 - 0.9 * change + roll(trial, 0, 0.005);
    script.memory_bound = 0.2;
    return script;
}

static struct script same_replay(struct trial *trial, double change)
{
    struct script script = usual(change);
    script.core = any_step(trial, 0.15);
    script.camera = 0.4;
    script.camera_at = floor(roll(trial, 0, 30));
    return script;
}

static struct script other_views(struct trial *trial, double change)
{
    struct script script = same_replay(trial, change);
    script.camera_at = roll(trial, 0, 1e5);
    return script;
}

static struct script unmeasured_state(struct trial *trial, double change)
{
    struct script script = usual(change);
    script.probe_share = 0;
    script.core = roll(trial, 0, 1) < 0.2 ? (struct course){0.15, 0.15, 0} : any_step(trial, 0.15);
    script.offset = 0.003;
    return script;
}

static struct script scattered_runs(struct trial *trial, double change)
{
    (void)trial;
    return (struct script){.frames = 200, .change = change, .noise = 0.002, .offset = 0.05};
}

static struct script interleaved(struct trial *trial, double change)
{
    struct script script = correlated_noise(trial, change);
    script.interleaved = true;
    script.camera = 0.4;
    return script;
}

static struct script interleaved_bimodal(struct trial *trial, double change)
{
    struct script script = bimodal_pass(trial, change);
    script.interleaved = true;
    return script;
}

struct situation {
    const char *name;
    struct script (*script)(struct trial *trial, double change);
    int runs;      /* a side, taken in turns */
    double widest; /* that the median half-width may be */
};

static const struct situation SITUATIONS[] = {
    {"a phone that slides 10% in 30 s", sliding_phone, 1, 0.01},
    {"a changing memory clock", changing_memory_clock, 1, 0.01},
    {"both clocks changing, from readings", readings_of_both_clocks, 1, 0.04},
    {"a second process on the GPU", second_process, 1, 0.07},
    {"strongly correlated noise", correlated_noise, 1, 0.04},
    {"a bimodal pass", bimodal_pass, 1, 0.05},
    {"a pass with a rare second mode", rare_second_mode, 1, 0.03},
    {"a pass that runs 0 to 4 times", varying_calls, 1, 0.13},
    {"a probe in one frame of thirty", sparse_probe, 1, 0.01},
    {"a probe with 2% noise", noisy_probe, 1, 0.02},
    {"timestamps in steps of 65,536 ns", coarse_timestamps, 1, 0.3},
    {"a shader that throttles the GPU", shader_that_throttles, 3, 0.01},
    {"a governor that follows the load", governor, 3, 0.04},
    {"the same fly-through", same_replay, 1, 0.02},
    {"different parts of a fly-through", other_views, 1, 0.5},
    {"runs in turns, state unmeasured", unmeasured_state, 5, 0.01},
    {"runs in turns that scatter by 5%", scattered_runs, 5, 0.09},
    {"interleaved, moving camera", interleaved, 1, 0.002},
    {"interleaved, bimodal pass", interleaved_bimodal, 1, 0.04},
};

static const json_t *play(const struct situation *situation, struct trial *trial, double change)
{
    for (int i = 0; i < situation->runs; i++) {
        struct script baseline = situation->script(trial, 0),
                      candidate = situation->script(trial, change);
        baseline.started_at_s = 2 * i + 1;
        candidate.started_at_s = 2 * i + 2;
        trial_baseline(trial, candidate.interleaved ? candidate : baseline);
        if (!candidate.interleaved)
            trial_candidate(trial, candidate);
    }
    return trial_compare(trial);
}

static void intervals_hold_the_truth(void **state)
{
    struct trial *trial = *state;
    int failures = 0;
    for (const struct situation *situation = SITUATIONS;
         situation < SITUATIONS + COUNT_OF(SITUATIONS); situation++) {
        double covered = 0, half_widths[TRIALS];
        trial->dice.state = 1;
        for (int i = 0; i < TRIALS; i++) {
            double change = roll(trial, -0.1, 0.1);
            const json_t *row = play(situation, trial, change);
            covered += covers(row, change);
            half_widths[i] = known(number_at(row, "high") - number_at(row, "low")) / 2;
            trial_clear(trial);
        }
        double half_width = stats_median(half_widths, TRIALS);
        printf("| %s | %.1f%% | %.2f%% |\n", situation->name, 100 * covered / TRIALS,
               100 * half_width);
        failures += covered < LEAST_COVERAGE * TRIALS || half_width > situation->widest;
    }
    assert_int_equal(failures, 0);
}

/* The noise is such that chance often takes a single pass past the threshold. */
static void two_hundred_unchanged_passes_do_not_fail_a_build(void **state)
{
    struct trial *trial = *state;
    struct script script = {
        .frames = 100, .passes = 200, .pass_ns = 5e4, .noise = 0.1, .probe_share = 0.25};
    double covered = 0, rows = 0, chance_alarms = 0;
    for (int build = 0; build < 20; build++) {
        trial_baseline(trial, script);
        trial_candidate(trial, script);
        trial_compare(trial);
        assert_string_not_equal(text_at(trial->reply, "verdict"), "slower");
        for (size_t i = 0; i < script.passes; i++) {
            const json_t *row = json_array_get(json_object_get(trial->reply, "series"), i);
            rows++;
            covered += covers(row, 0);
            chance_alarms += strcmp(text_at(row, "verdict"), "slower") == 0;
        }
        trial_clear(trial);
    }
    printf("| 200 unchanged passes | %.1f%% | |\n", 100 * covered / rows);
    assert_true(covered >= LEAST_COVERAGE * rows);
    assert_true(chance_alarms > 10);

    trial_baseline(trial, script);
    script.change = 0.3;
    trial_candidate(trial, script);
    trial_compare(trial);
    assert_verdict(trial->reply, "slower");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TRIAL_TEST(intervals_hold_the_truth),
        TRIAL_TEST(two_hundred_unchanged_passes_do_not_fail_a_build),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
