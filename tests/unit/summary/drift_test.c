#include "tests/unit/summary/made_run.h"

#include <math.h>

enum {
    SEEDS = 20,
    FRAME_NS = 16666667,
    COARSE_TICK_NS = 65536,
};

/* `device` and `scene` give a factor on costs at a time in seconds; NULL is steady. */
struct world {
    double (*device)(double), (*scene)(double);
    double noise, correlation;
    int probe_every; /* 0 for no probe */
    int frames;      /* 0 selects a minute */
    bool clock, coarse, untimed;
};

static int64_t measure(const struct world *world, double ns, uint64_t *seed)
{
    if (!world->coarse)
        return (int64_t)ns;
    return (int64_t)(ns / COARSE_TICK_NS + uniform(seed)) * COARSE_TICK_NS;
}

static struct run record(struct world world, uint64_t seed)
{
    struct run run = {0};
    unsigned columns = world.untimed ? COLUMN_FRAMES : TIMED;
    size_t pass = add_series(&run, "lighting", KIND_PASS, ROOT, columns);
    size_t probe = add_series(&run, "probe", KIND_PROBE, ROOT, columns);
    double wander = normal(&seed), fresh = sqrt(1 - world.correlation * world.correlation);
    for (int64_t frame = 0; frame < (world.frames ? world.frames : 3600); frame++) {
        double second = (double)frame / 60, device = world.device ? world.device(second) : 1;
        wander = world.correlation * wander + fresh * normal(&seed);
        double cost = device * (world.scene ? world.scene(second) : 1) * exp(world.noise * wander);
        cost *= uniform(&seed) < 0.005 ? 5 : 1;
        add_sample(&run, pass, frame, frame * FRAME_NS, measure(&world, 4e6 * cost, &seed));
        if (world.probe_every && frame % world.probe_every == 0)
            add_sample(&run, probe, frame, frame * FRAME_NS,
                       measure(&world, 85e3 * device * (1 + 0.005 * normal(&seed)), &seed));
        if (world.clock && frame % 6 == 0)
            add_reading(&run, frame * FRAME_NS, STATE_CLOCK_MHZ, round(1300 / device));
    }
    return run;
}

static json_t *observe(struct world world, uint64_t seed)
{
    struct run run = record(world, seed);
    return summarise(&run);
}

static double step(double second)
{
    return second < 30 ? 1 : 1.1;
}

static double slide(double second)
{
    return 1 + 0.1 * fmin(second / 30, 1);
}

static double warm_up(double second)
{
    return 1 + 0.3 * exp(-second / 3);
}

static double oscillate(double second)
{
    return 1 + 0.08 * sin(second * 2 * M_PI / 12);
}

static double camera(double second)
{
    return 1 + 0.3 * sin(second / 4) + 0.1 * sin(second * 1.3);
}

static double crowd(double second)
{
    return second < 30 ? 1 : 1.5;
}

static json_t *assert_drift(json_t *reply, const char *shape, const char *cause)
{
    assert_says(reply, "drift", "");
    json_t *drift = finding(reply, "drift");
    assert_text(drift, "shape", shape);
    assert_text(drift, "cause", cause);
    return drift;
}

TEST(a_step_that_the_probe_shares_is_the_device)
{
    json_t *reply = observe((struct world){.device = step, .noise = 0.002, .probe_every = 4}, 1);
    assert_says(reply, "drift", "lighting is 10% slower after 30.0 s");
    assert_says(reply, "drift", "slowed by the same amount, so this is the device, not your code");
    assert_text(reply, "states.0.label", "probe near 85.0 µs");
    assert_text(reply, "states.1.label", "probe near 95.0 µs");
    assert_text(reply, "states.1.detail", "probe at 91% speed");
    assert_near(reply, "states.1.first_frame", 1800, 20);
}

TEST(shapes_are_told_apart_with_any_evidence)
{
    const struct {
        double (*device)(double);
        const char *shape;
    } cases[] = {
        {step, "step"}, {slide, "slide"}, {warm_up, "warm_up"}, {oscillate, "oscillation"}};
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        for (size_t i = 0; i < COUNT_OF(cases); i++) {
            struct world world = {.device = cases[i].device, .noise = 0.02};
            world.probe_every = (int[]){4, 30, 0, 0}[seed % 4];
            world.clock = seed % 4 == 2;
            assert_drift(observe(world, seed), cases[i].shape,
                         seed % 4 == 3 ? "unknown" : "device");
        }
    }
}

TEST(a_slide_is_measured_through_heavy_noise)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        json_t *reply = observe((struct world){.device = slide, .noise = 0.08}, seed);
        assert_near(assert_drift(reply, "slide", "unknown"), "change", 0.1, 0.03);
        assert_says(reply, "drift", "The cause is not known");
    }
}

TEST(a_steady_run_has_no_drift_however_noisy)
{
    const struct world worlds[] = {
        {.noise = 0.3},
        {.noise = 0.05, .correlation = 0.9},
        {.noise = 0.02, .correlation = 0.98},
        {.noise = 0.05, .correlation = 0.8, .frames = 300},
        {.noise = 0.1, .frames = 30},
        {.noise = 0.1, .frames = 10},
        {.noise = 0.02, .probe_every = 4, .coarse = true},
    };
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        for (size_t i = 0; i < COUNT_OF(worlds); i++) {
            json_t *reply = observe(worlds[i], seed);
            assert_no_finding(reply, "drift");
            assert_null(at(reply, "states.1"));
        }
    }
}

TEST(a_changing_scene_is_not_blamed_on_the_device)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct world world = {.noise = 0.02, .probe_every = seed % 2 ? 4 : 0, .clock = !(seed % 2)};
        world.scene = camera;
        assert_no_finding(observe(world, seed), "drift");
        world.scene = crowd;
        json_t *reply = observe(world, seed);
        assert_drift(reply, "step", "workload");
        assert_null(at(reply, "states.1"));
        world.device = step;
        assert_drift(observe(world, seed), "step", "both");
        world.scene = camera;
        assert_drift(observe(world, seed), "step", "both");
    }
}

TEST(a_moving_camera_without_evidence_is_one_unknown_state)
{
    json_t *reply = observe((struct world){.scene = camera, .noise = 0.02}, 1);
    assert_drift(reply, "oscillation", "unknown");
    assert_null(at(reply, "states.1"));
}

TEST(a_coarse_probe_never_clears_a_device_that_slowed)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct world world = {.device = step, .noise = 0.02, .probe_every = 8, .coarse = true};
        json_t *reply = observe(world, seed);
        assert_says(reply, "drift", "lighting");
        assert_string_not_equal(text_at(finding(reply, "drift"), "cause"), "workload");
    }
}

TEST(a_thermal_state_that_changes_with_the_timings_is_the_likely_cause)
{
    struct run run = record((struct world){.device = step, .noise = 0.02}, 1);
    add_reading(&run, 0, STATE_THERMAL, THERMAL_NOMINAL);
    add_reading(&run, 31 * NS_PER_S, STATE_THERMAL, THERMAL_SERIOUS);
    json_t *reply = summarise(&run);
    assert_drift(reply, "step", "device");
    assert_says(reply, "drift", "from \"thermal: nominal\" to \"thermal: serious\"");
}

TEST(without_starts_drift_is_placed_by_frame)
{
    json_t *reply = observe((struct world){.device = step, .noise = 0.002, .untimed = true}, 1);
    assert_says(reply, "drift", "10% slower after frame 1800");
    assert_unknown(reply, "states.1.start_ns");
    assert_number(reply, "states.1.first_frame", 1800);
}

TEST(the_modified_arm_is_no_drift)
{
    struct run run = {0};
    size_t pass = add_series(&run, "lighting", KIND_PASS, ROOT, COLUMN_ALL);
    for (int64_t frame = 0; frame < 1000; frame++) {
        add_sample(&run, pass, frame, frame * FRAME_NS, frame < 500 ? 4000001 : 2000003);
        run.series[pass].samples.arms[frame] = frame >= 500;
    }
    json_t *reply = summarise(&run);
    assert_no_finding(reply, "drift");
    assert_true(json_is_true(at(reply, "interleaved")));
}

TEST(a_long_run_is_read_in_part_without_losing_its_step)
{
    struct run run = {0};
    size_t pass = add_series(&run, "lighting", KIND_PASS, ROOT, TIMED);
    for (int64_t frame = 0; frame < 100000; frame++) {
        int64_t cost_ns = (frame < 60000 ? 1000 : 1100) * US + frame % 7;
        for (int64_t part = 0; part < 2; part++)
            add_sample(&run, pass, frame, frame * 10 * MS, frame % 6 ? cost_ns : 3 * cost_ns);
    }
    json_t *drift = assert_drift(summarise(&run), "step", "unknown");
    assert_near(drift, "change", 0.1, 0.005);
    assert_near(drift, "start_ns", 600 * NS_PER_S, 5 * NS_PER_S);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_that_the_probe_shares_is_the_device),
        cmocka_unit_test(shapes_are_told_apart_with_any_evidence),
        cmocka_unit_test(a_slide_is_measured_through_heavy_noise),
        cmocka_unit_test(a_steady_run_has_no_drift_however_noisy),
        cmocka_unit_test(a_changing_scene_is_not_blamed_on_the_device),
        cmocka_unit_test(a_moving_camera_without_evidence_is_one_unknown_state),
        cmocka_unit_test(a_coarse_probe_never_clears_a_device_that_slowed),
        cmocka_unit_test(a_thermal_state_that_changes_with_the_timings_is_the_likely_cause),
        cmocka_unit_test(without_starts_drift_is_placed_by_frame),
        cmocka_unit_test(the_modified_arm_is_no_drift),
        cmocka_unit_test(a_long_run_is_read_in_part_without_losing_its_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
