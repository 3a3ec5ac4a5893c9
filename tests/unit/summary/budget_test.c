#include "tests/unit/summary/made_run.h"

#include <math.h>

enum {
    VSYNC_NS = 16666667,
    FRAMES = 0,
    HITCH = 50,
};

#define HITCH_NS ((int64_t)HITCH * VSYNC_NS)
#define PAGE "Renderer/CrRendererMain"

/* A hundred frames at 60 Hz, of which frame HITCH takes `hitch_ns`. */
static struct run with_hitch(int64_t hitch_ns)
{
    struct run run = {0};
    add_series(&run, "frame", KIND_FRAME, ROOT, TIMED);
    for (int64_t frame = 0, start_ns = 0; frame < 100; frame++) {
        int64_t duration_ns = frame == HITCH ? hitch_ns : VSYNC_NS;
        add_sample(&run, FRAMES, frame, start_ns, duration_ns);
        start_ns += duration_ns;
    }
    return run;
}

/* One span that starts `offset_ns` into the long frame. */
static size_t add_span(struct run *run, const char *name, enum kind kind, const char *track,
                       size_t parent, int64_t offset_ns, int64_t duration_ns)
{
    size_t series = add_series(run, name, kind, parent, TIMED);
    set_track(run, series, track);
    add_sample(run, series, least_of((HITCH_NS + offset_ns) / VSYNC_NS, HITCH),
               HITCH_NS + offset_ns, duration_ns);
    return series;
}

static void assert_blames(json_t *reply, const char *cause, const char *culprit)
{
    assert_number(reply, "budget.missed", 1);
    assert_number(reply, "budget.missed_frames.0.frame", HITCH);
    assert_text(reply, "budget.missed_frames.0.cause", cause);
    assert_text(reply, "budget.missed_frames.0.culprit", culprit);
    assert_says(reply, "over_budget", culprit);
}

TEST(the_innermost_busy_function_is_named)
{
    struct run run = with_hitch(100 * MS);
    add_span(&run, "FunctionCall", KIND_CPU, PAGE, ROOT, 0, 95 * MS);
    size_t tick = add_span(&run, "tick", KIND_JS, PAGE, ROOT, 0, 90 * MS);
    add_span(&run, "upload", KIND_JS, PAGE, tick, MS, 80 * MS);
    add_span(&run, "whole", KIND_CPU, "Renderer/user timing", ROOT, 0, 94 * MS);
    add_span(&run, "streaming", KIND_CPU, "Renderer/user timing", ROOT, MS, 82 * MS);
    add_span(&run, "fetch", KIND_CPU, "Renderer/async", ROOT, 0, 100 * MS);
    add_span(&run, "Decode", KIND_CPU, "Renderer/ThreadPool", ROOT, 0, 100 * MS);
    json_t *reply = summarise(&run);
    assert_blames(reply, "javascript", "upload");
    assert_says(reply, "over_budget", "1 of 100 frames missed the 16.7 ms budget of a 60 Hz");
    assert_says(reply, "over_budget", "80.0 ms in upload, during streaming");
}

TEST(layout_is_not_javascript)
{
    struct run run = with_hitch(100 * MS);
    add_span(&run, "Layout", KIND_CPU, PAGE, ROOT, 0, 95 * MS);
    add_span(&run, "(program)", KIND_JS, PAGE, ROOT, 0, 95 * MS);
    assert_blames(summarise(&run), "cpu", "Layout");
}

TEST(the_gpu_process_is_blamed_for_work_that_began_earlier)
{
    struct run run = with_hitch(100 * MS);
    add_span(&run, "GPUTask", KIND_CPU, "GPU Process/CrGpuMain", ROOT, -10 * MS, 105 * MS);
    assert_blames(summarise(&run), "gpu_process", "GPUTask");
}

TEST(a_compilation_is_blamed_for_a_long_frame_that_comes_later)
{
    struct run run = with_hitch(200 * MS);
    const char *track = "GPU Process/CrGpuMain";
    size_t create = add_span(&run, "Create: water", KIND_COMPILE, track, ROOT, -33 * MS, 30 * MS);
    add_span(&run, "tint", KIND_COMPILE, track, create, -32 * MS, 28 * MS);
    json_t *reply = summarise(&run);
    assert_blames(reply, "compile", "Create: water");
    assert_says(reply, "shader_compile", "(Create: water) took 30.0 ms, starting in frame 48");
    assert_null(strstr(text_at(reply, "findings.2.text"), "tint"));
}

TEST(an_asynchronous_or_brief_compilation_is_not_blamed)
{
    struct run run = with_hitch(100 * MS);
    add_span(&run, "CreatePipelineAsyncEvent::InitializeImpl: water", KIND_COMPILE,
             "GPU Process/ThreadPool", ROOT, 0, 99 * MS);
    add_span(&run, "Create: sky", KIND_COMPILE, "GPU Process/CrGpuMain", ROOT, 0, 3 * MS);
    add_span(&run, "FunctionCall", KIND_CPU, PAGE, ROOT, 0, 90 * MS);
    assert_blames(summarise(&run), "javascript", "FunctionCall");
}

TEST(gpu_work_on_its_own_clock_delays_a_later_frame)
{
    struct run run = with_hitch(67 * MS);
    size_t pass = add_series(&run, "shadows", KIND_PASS, ROOT, TIMED);
    run.series[pass].flags = SERIES_OWN_CLOCK;
    for (int64_t frame = 0; frame < 100; frame++)
        add_sample(&run, pass, frame, frame * NS_PER_S, frame == HITCH - 2 ? 90 * MS : 5 * MS);
    assert_blames(summarise(&run), "gpu", "shadows");
}

TEST(light_work_in_a_long_frame_is_not_blamed)
{
    struct run run = with_hitch(100 * MS);
    add_span(&run, "update", KIND_CPU, "", ROOT, 0, 5 * MS);
    json_t *reply = summarise(&run);
    assert_text(reply, "budget.missed_frames.0.cause", "unknown");
    assert_unknown(reply, "budget.missed_frames.0.culprit");
}

static struct run paced(double frame_ms, double jitter_ms, double gpu_ms, double cpu_ms)
{
    struct run run = {0};
    uint64_t seed = 1;
    const double costs_ms[] = {gpu_ms, cpu_ms};
    add_series(&run, "frame", KIND_FRAME, ROOT, 0);
    add_series(&run, "main", KIND_PASS, ROOT, 0);
    add_series(&run, "update", KIND_CPU, ROOT, 0);
    double late_ms = 0;
    for (int frame = 0; frame < 500; frame++) {
        double was_ms = late_ms;
        late_ms = jitter_ms * uniform(&seed);
        add_sample(&run, FRAMES, 0, 0, (int64_t)((frame_ms + late_ms - was_ms) * 1e6));
        for (size_t i = 0; i < COUNT_OF(costs_ms); i++)
            if (!isnan(costs_ms[i]))
                add_sample(&run, 1 + i, 0, 0, (int64_t)(costs_ms[i] * 1e6));
    }
    return run;
}

TEST(jitter_about_the_display_rate_misses_nothing)
{
    const double rates_hz[] = {59.94, 72, 75, 90, 120, 144};
    for (size_t i = 0; i < COUNT_OF(rates_hz); i++) {
        struct run run = paced(1000 / rates_hz[i], 200 / rates_hz[i], 2, 2);
        json_t *reply = summarise(&run);
        assert_near(reply, "budget.budget_ns", 1e9 / round(rates_hz[i]), 1);
        assert_no_finding(reply, "over_budget");
    }
}

TEST(frames_that_only_come_near_a_display_rate_show_none)
{
    struct run run = paced(16.53, 0.2, 2, 2);
    assert_text(summarise(&run), "budget.source", "typical");
}

TEST(a_given_budget_lists_only_the_longest_misses)
{
    struct run run = paced(13, 2, 12.5, 3);
    run.head.fields[FIELD_BUDGET_NS] = strdup("8000000");
    run.series[FRAMES].samples.durations_ns[499] = 20 * MS;
    json_t *reply = summarise(&run);
    assert_number(reply, "budget.missed", 500);
    assert_int_equal(json_array_size(at(reply, "budget.missed_frames")), BUDGET_MAX_LISTED);
    assert_true(number_at(reply, "budget.missed_frames.0.duration_ns") > 13.5e6);
    assert_says(reply, "over_budget", "Frame 499 took 20.0 ms, waiting on the GPU");
}

TEST(without_frame_times_a_budget_applies_to_gpu_time)
{
    struct run run = {0};
    size_t pass = add_series(&run, "main", KIND_PASS, ROOT, 0);
    for (int64_t frame = 0; frame < 100; frame++)
        add_sample(&run, pass, 0, 0, frame == HITCH ? 9 * MS : 4 * MS);
    run.head.fields[FIELD_BUDGET_NS] = strdup("8000000");
    assert_blames(summarise(&run), "gpu", "main");
}

TEST(free_running_frames_are_held_to_twice_their_median)
{
    struct run run = paced(23, 0, 22, 3);
    run.series[FRAMES].samples.durations_ns[HITCH] = 47 * MS;
    run.series[2].samples.durations_ns[HITCH] = 45 * MS;
    json_t *reply = summarise(&run);
    assert_text(reply, "budget.source", "typical");
    assert_blames(reply, "cpu", "update");
}

TEST(the_side_that_sets_the_pace_is_found)
{
    const struct {
        double frame_ms, gpu_ms, cpu_ms;
        const char *words;
    } cases[] = {
        {16.667, 5, 4, "is bound by vsync at 60 Hz"},
        {16.667, 5, 16.6, "is bound by vsync"},
        {23, 22.5, 23, "is bound by the GPU"},
        {23, 9, 22, "is bound by the CPU"},
        {33.333, 20, 4, "is bound by the GPU"},
        {33.333, 9, 4, "is bound by vsync at 30 Hz"},
        {23, 9, NAN, "probably bound by the CPU"},
        {23, NAN, 4, "probably bound by the GPU"},
        {23, NAN, NAN, NULL},
        {23, 9, 9, NULL},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct run run = paced(cases[i].frame_ms, 0.5, cases[i].gpu_ms, cases[i].cpu_ms);
        json_t *reply = summarise(&run);
        if (cases[i].words)
            assert_says(reply, "bound", cases[i].words);
        else
            assert_unknown(reply, "bound");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_innermost_busy_function_is_named),
        cmocka_unit_test(layout_is_not_javascript),
        cmocka_unit_test(the_gpu_process_is_blamed_for_work_that_began_earlier),
        cmocka_unit_test(a_compilation_is_blamed_for_a_long_frame_that_comes_later),
        cmocka_unit_test(an_asynchronous_or_brief_compilation_is_not_blamed),
        cmocka_unit_test(gpu_work_on_its_own_clock_delays_a_later_frame),
        cmocka_unit_test(light_work_in_a_long_frame_is_not_blamed),
        cmocka_unit_test(jitter_about_the_display_rate_misses_nothing),
        cmocka_unit_test(frames_that_only_come_near_a_display_rate_show_none),
        cmocka_unit_test(a_given_budget_lists_only_the_longest_misses),
        cmocka_unit_test(without_frame_times_a_budget_applies_to_gpu_time),
        cmocka_unit_test(free_running_frames_are_held_to_twice_their_median),
        cmocka_unit_test(the_side_that_sets_the_pace_is_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
