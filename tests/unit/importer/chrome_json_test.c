#include "clients/importer/trace/clean_name.h"
#include "tests/unit/importer/imported.h"
#include "tests/unit/importer/trace_events.h"

#define CPU "cpu Process/Thread|"
#define ONE "{`ph`:`X`,`name`:`init`,`cat`:``,`pid`:9,`tid`:9,`ts`:1,`dur`:2}"

static void every_container_holds_the_same_events(void **state)
{
    (void)state;
    static const char *const FILES[] = {
        "[" ONE "]",
        "[" ONE,
        "[\n" ONE ",\n",
        "[{}," ONE ",]",
        ONE "\n",
        "{`displayTimeUnit`:`ns`,`traceEvents`:[" ONE "],`otherData`:{`x`:[NaN]}}",
        "[{`args`:7,`dur`:`2.0`,`name`:`init`,`ph`:`X`,`pid`:`GPU`,`ts`:`1739836029603018.756`}]",
    };
    for (size_t i = 0; i < COUNT_OF(FILES); i++)
        assert_string_equal(imported(FILES[i], NULL), CPU "init: 2000@0\n");
}

static void nesting_does_not_depend_on_file_order(void **state)
{
    (void)state;
    const char *expected = CPU "p: 10000@0\n" CPU "p>c: 4000@6000\n";
    assert_string_equal(imported("[" SLICE("c", 6, 4) SLICE("p", 0, 10), NULL), expected);
    assert_string_equal(
        imported("[" EVENT(1, "E", "", 10, "") SLICE("c", 6, 4) EVENT(1, "B", "p", 0, ""), NULL),
        expected);
    assert_has(imported("[" SLICE("c", 0, 4) SLICE("p", 0, 10), NULL), "p>c: 4000@0\n");
}

static void a_shuffled_track_comes_out_in_order(void **state)
{
    (void)state;
    enum {
        COUNT = 1009
    };
    struct buffer file = {0}, expected = {0};
    buffer_print(&file, "[");
    buffer_print(&expected, CPU "a:");
    for (int i = 0; i < COUNT; i++) {
        buffer_print(&file, "{`ph`:`X`,`name`:`a`,`ts`:%d,`dur`:1},", i * 389 % COUNT);
        buffer_print(&expected, " 1000@%d", 1000 * i);
    }
    assert_has(imported(file.bytes, NULL), expected.bytes);
    buffer_free(&file);
    buffer_free(&expected);
}

static void overlapping_slices_are_siblings_unless_it_is_rounding(void **state)
{
    (void)state;
    assert_string_equal(imported("[" SLICE("k1", 10, 5) SLICE("k2", 13, 5), NULL),
                        CPU "k1: 5000@0\n" CPU "k2: 5000@3000\n");
    assert_has(imported("[" SLICE("a", 0, 50.4) SLICE("b", 50, 50), NULL), CPU "b:");
    assert_has(imported("[" SLICE("a", 0, 50) SLICE("b", 10, 41), NULL), CPU "a>b:");
}

static void ends_close_the_slice_that_they_name_and_strays_are_counted(void **state)
{
    (void)state;
    const char *run =
        imported("[" EVENT(1, "B", "a", 0, "") EVENT(1, "B", "b", 1, "") EVENT(1, "E", "z", 2, "")
                     EVENT(1, "E", "b", 3, "") EVENT(1, "E", "a", 4, "") EVENT(1, "B", "c", 5, "")
                         EVENT(1, "X", "d", 6, "") SLICE("negative", 5000, -1000)
                             EVENT(1, "C", "n", 1, "") "{`name`:`timeless`}",
                 NULL);
    assert_has(run, CPU "a: 4000@0\n" CPU "a>b: 2000@1000\nwarning");
    assert_has(run, "slices that never began: 1.");
    assert_has(run, "slices that never ended: 2.");
    assert_has(run, "slices that end before they start: 1.");
    assert_has(run, "counters and flows: 1.");
    assert_has(run, "without a phase or a valid time: 1.");
}

static void async_spans_pair_by_id_and_nest_only_within_it(void **state)
{
    (void)state;
    assert_string_equal(
        imported(
            "[" EVENT(1, "b", "load", 0, ",`id`:`0x1`") EVENT(1, "S", "load", 1, ",`id`:2")
                EVENT(1, "b", "parse", 2, ",`id`:`0x1`") EVENT(1, "e", "parse", 3, ",`id`:`0x1`")
                    EVENT(2, "e", "load", 9, ",`id`:`0x1`") EVENT(1, "F", "load", 4, ",`id`:2"),
            NULL),
        "cpu Process/async|load: 9000@0 3000@1000\ncpu Process/async|load>parse: 1000@2000\n");
    assert_has(imported("[" SLICE("a", 0, 1) EVENT(1, "b", "m", 0, ",`id2`:{`local`:1}")
                            EVENT(2, "e", "m", 1, ",`id2`:{`local`:1}"),
                        NULL),
               "never ended: 1.");
}

static void one_damaged_event_does_not_cost_the_rest(void **state)
{
    (void)state;
    assert_has(imported("[" SLICE("a", 0, 1) SLICE("b\x01\\q", 2, 1) SLICE("c", 4, 1), NULL),
               CPU "b\x01\\q: 1000@2000\n" CPU "c:");
    const char *run = imported("{`traceEvents`:[" SLICE("a", 0, 1) "\n" SLICE("say `hi`", 2, 1)
                                   SLICE("c", 4, 1) "]}",
                               NULL);
    assert_has(run, CPU "a: 1000@0\n" CPU "c: 1000@4000\n");
    assert_has(run, "Skipped damaged events: 1, the first at line 2, column 40.");
    assert_has(imported("[{`ph` `X`}]", NULL), "error: line 1, column 8: broken JSON");
}

static void a_cut_anywhere_keeps_the_whole_events(void **state)
{
    (void)state;
    char file[] = "{`traceEvents`:[" ONE "," SLICE("b", 5, 123) "]}";
    for (size_t size = strlen(file) - 5; size >= strlen("{`traceEvents`:[" ONE); size--) {
        file[size] = '\0';
        assert_string_equal(imported(file, NULL),
                            CPU "init: 2000@0\nwarning: The file is cut off. "
                                "What came before the cut was kept.\ninterrupted\n");
    }
}

static void a_stray_time_does_not_drag_the_origin(void **state)
{
    (void)state;
    const char *run =
        imported("[" SLICE("a", 0, 1) SLICE("a", 1.7e15, 2) SLICE("a", 1700000000000005, 3), NULL);
    assert_has(run, "a: 2000@0 3000@5000\n");
    assert_has(run, "more than 104 days from the rest: 1.");
}

static void sampled_stacks_sum_signed_deltas_and_then_sort(void **state)
{
    (void)state;
    assert_string_equal(
        imported("{`nodes`:[{`id`:1,`callFrame`:{`functionName`:`(root)`},`children`:[2]},"
                 "{`id`:2,`callFrame`:{`functionName`:`f`},`children`:[3]},"
                 "{`id`:3,`callFrame`:{`url`:`https://x/app.js?key=1`}}],"
                 "`startTime`:0,`samples`:[3,2,1],`timeDeltas`:[100,-30,100]}",
                 NULL),
        "js Process/Thread|f: 100000@70000\njs Process/Thread|f>(anonymous in app.js): "
        "70000@100000\n");
}

static void kernels_go_to_their_own_device(void **state)
{
    (void)state;
    const char *file =
        "{`deviceProperties`:[{`id`:0,`name`:`Idle`},{`id`:3,`name`:`A100`}],`traceEvents`:[" NAMED(
            3, "process", "python") NAMED(4242, "process", "python") NAMED(4242, "thread", "main")
            SLICE_IN(4242, "ProfilerStep#7", 1, 20, "")
                SLICE_IN(3, "k1", 2, 9, ",`cat`:`kernel`,`args`:{`device`:3}")
                    SLICE_IN(3, "k2", 3, 2, ",`cat`:`kernel`")
                        SLICE_IN(3, "Stream Sync", 1, 15, ",`cat`:`cuda_sync`") SLICE_IN(
                            0, "k3", 1, 1,
                            ",`cat`:`gpu_memset`") "],`baseTimeNanoseconds`:1700000000000000000}";
    const char *run = imported(file, NULL);
    assert_has(run, "frame python/frames|Frame interval: 20000@0#0\ncpu python/main|ProfilerStep:");
    assert_has(run, "draw GPU/stream 1|k1: 9000@1000#0\ndraw GPU/stream 1|k2: 2000@2000#0\n");
    assert_has(run, "gpu=A100\nclock=1700000000000001000\nwarning: Left out the work of GPU 0.");
    assert_lacks(run, "k3");
    assert_has(imported(file, "all=true"), "draw GPU 0/stream 1|k3:");
    assert_lacks(imported(file, "process=python"), "k3");
    run = imported(file, "process=0");
    assert_has(run, "gpu=Idle");
    assert_has(run, "python/main|ProfilerStep:");
    assert_lacks(run, "k1");
}

#define WGPU(name, ts, dur)                                                                        \
    "{ `pid`:7, `tid`:1, `ts`:" #ts ", `dur`:" #dur ", `ph`:`X`, `name`:`" name "` },\n"

static void wgpu_profiler_slices_are_gpu_passes(void **state)
{
    (void)state;
    const char *file = "{\n`traceEvents`: [\n" WGPU("frame", 10, 9) WGPU("blur", 11, 2.5) "]\n}\n";
    assert_has(imported(file, NULL), "pass GPU|frame: 9000@0\npass GPU|frame>blur: 2500@1000\n");
    assert_has(imported(file, "slices=cpu"), CPU "frame>blur:");
    assert_has(imported("[" SLICE("a", 1, 1), "slices=gpu"), "pass GPU|a:");
}

static void zero_gpu_timestamps_are_lost_readings(void **state)
{
    (void)state;
    const char *run = imported("{`traceEvents`:[" WGPU("blur", 0, 0) WGPU("blur", 0, 0) "]}", NULL);
    assert_has(run, "blur: lost lost\n");
    assert_has(run, "timing unavailable");
}

static void names_lose_what_differs_between_runs(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"Dawn_Buffer_Player Vertices", "Player Vertices"},
        {"Dawn_RenderPassEncoder_shadow_map", "shadow_map"},
        {"Dawn_ComputePassEncoder", "ComputePassEncoder"},
        {"Encoder (0x7f00aa00) blit", "Encoder blit"},
        {"<method of Tensor at 0x7f3c2a1b90>", "<method of Tensor>"},
        {"worker pid=4242", "worker"},
        {"Frame 12", "Frame"},
        {"step 2, mask 0xff, rapid 3", "step 2, mask 0xff, rapid 3"},
        {"GET https://me:secret@host/a?token=secret#secret done", "GET https://host/a done"},
        {"fetch /api/items?key=secret", "fetch /api/items"},
        {"load data:text/html,secret", "load data:"},
        {"/home/me/train.py(12): step", "~/train.py(12): step"},
        {"run C:\\Users\\Jo Doe\\a.js", "run ~\\a.js"},
        {"file:///Users/me/a.html?secret", "file://~/a.html"},
        {"https://host/home/news/a", "https://host/home/news/a"},
        {"", "(unnamed)"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        struct buffer clean = {0};
        clean_name(view_of(CASES[i][0]), &clean);
        assert_string_equal(clean.bytes, CASES[i][1]);
        buffer_free(&clean);
    }
}

static void long_kernel_names_stay_distinct(void **state)
{
    (void)state;
    struct buffer file = {0};
    buffer_print(&file, "[");
    for (int i = 0; i < 2; i++)
        buffer_print(&file, "{`ph`:`X`,`name`:`%05000d`,`ts`:%d,`dur`:1},", i, i);
    assert_has(imported(file.bytes, NULL), ": 1000@0\n" CPU "000");
    buffer_free(&file);
}

static void deep_nesting_is_refused(void **state)
{
    (void)state;
    struct buffer file = {0};
    buffer_print(&file, "[");
    for (int i = 0; i < 300; i++)
        buffer_print(&file, "{`ph`:`X`,`name`:`a`,`ts`:%d,`dur`:%d},", i, 1000 - 2 * i);
    assert_has(imported(file.bytes, NULL), "limit: \"a\" is nested deeper than the limit of 256");
    buffer_free(&file);
}

static void too_many_names_are_refused(void **state)
{
    (void)state;
    struct buffer file = {0};
    buffer_print(&file, "[");
    for (int i = 0; i <= MODEL_MAX_SERIES; i++)
        buffer_print(&file, "{`ph`:`X`,`name`:`%d`,`ts`:%d,`dur`:1},", i, i);
    assert_has(imported(file.bytes, NULL), "limit: too many distinct series at \"100000\"");
    buffer_free(&file);
}

static void a_browsers_slices_never_become_gpu_time(void **state)
{
    (void)state;
    assert_has(imported("[" SLICE("GPUTask", 1, 1), "slices=gpu"), "error: this trace is from a");
    assert_string_equal(imported("{`traceEvents`:[" WGPU("GPUTask", 1, 2) "]}", NULL),
                        CPU "GPUTask: 2000@0\n");
}

static void a_raw_control_byte_is_reported_with_its_offset(void **state)
{
    (void)state;
    assert_has(imported("[{`name`:`a\x01`,`ph`:`X`,`ts`:0,`dur`:1}]", NULL),
               "kept as text: 1, the first at byte 11.");
}

static void a_name_that_ends_in_a_backslash_costs_only_its_event(void **state)
{
    (void)state;
    const char *run = imported("{`traceEvents`:[" WGPU("a\\", 1, 2) WGPU("b", 5, 3) "]}", NULL);
    assert_has(run, "pass GPU|b: 3000@0");
    assert_has(run, "Skipped damaged events: 1,");
}

static void a_trace_with_nothing_to_keep_says_why(void **state)
{
    (void)state;
    assert_has(imported("[" SLICE("a", 5000, -1000), NULL), "that end before they start: 1.");
    const char *refusal = imported("[" EVENT(1, "B", "a", 0, "") "{`ph`", NULL);
    assert_has(refusal, "error: the file has no timings. The file is cut off.");
    assert_lacks(refusal, "was kept");
}

static void chromes_unpadded_date_gives_the_start(void **state)
{
    (void)state;
    assert_has(imported("{`traceEvents`:[" ONE "],"
                        "`metadata`:{`trace-capture-datetime`:`2026-1-2 3:4:5`}}",
                        NULL),
               "clock=1767323045000000000\n");
}

static void kernels_without_steps_get_a_warning(void **state)
{
    (void)state;
    assert_has(imported("{`deviceProperties`:[{`id`:1,`name`:`A`}],`traceEvents`:[" SLICE_IN(
                            1, "k", 2, 9, ",`cat`:`kernel`") "]}",
                        NULL),
               "no profiler steps, so each call counts as a frame");
}

static void a_pass_that_repeats_in_one_wgpu_frame_adds_up(void **state)
{
    (void)state;
    assert_has(imported("{`traceEvents`:[" WGPU("sky", 1, 1) WGPU("blur", 2, 2) WGPU("blur", 4, 2)
                            WGPU("tone", 6, 1) "]}",
                        NULL),
               "blur: 2000@1000#0 2000@3000#0\n");
    assert_has(imported("{`traceEvents`:[" WGPU("sky", 1, 1) WGPU("blur", 2, 2) WGPU("sky", 11, 1)
                            WGPU("blur", 12, 2) "]}",
                        NULL),
               "blur: 2000@1000 2000@11000\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_container_holds_the_same_events),
        cmocka_unit_test(nesting_does_not_depend_on_file_order),
        cmocka_unit_test(a_shuffled_track_comes_out_in_order),
        cmocka_unit_test(overlapping_slices_are_siblings_unless_it_is_rounding),
        cmocka_unit_test(ends_close_the_slice_that_they_name_and_strays_are_counted),
        cmocka_unit_test(async_spans_pair_by_id_and_nest_only_within_it),
        cmocka_unit_test(one_damaged_event_does_not_cost_the_rest),
        cmocka_unit_test(a_cut_anywhere_keeps_the_whole_events),
        cmocka_unit_test(a_stray_time_does_not_drag_the_origin),
        cmocka_unit_test(sampled_stacks_sum_signed_deltas_and_then_sort),
        cmocka_unit_test(kernels_go_to_their_own_device),
        cmocka_unit_test(wgpu_profiler_slices_are_gpu_passes),
        cmocka_unit_test(zero_gpu_timestamps_are_lost_readings),
        cmocka_unit_test(names_lose_what_differs_between_runs),
        cmocka_unit_test(long_kernel_names_stay_distinct),
        cmocka_unit_test(deep_nesting_is_refused),
        cmocka_unit_test(too_many_names_are_refused),
        cmocka_unit_test(a_browsers_slices_never_become_gpu_time),
        cmocka_unit_test(a_raw_control_byte_is_reported_with_its_offset),
        cmocka_unit_test(a_name_that_ends_in_a_backslash_costs_only_its_event),
        cmocka_unit_test(a_trace_with_nothing_to_keep_says_why),
        cmocka_unit_test(chromes_unpadded_date_gives_the_start),
        cmocka_unit_test(kernels_without_steps_get_a_warning),
        cmocka_unit_test(a_pass_that_repeats_in_one_wgpu_frame_adds_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
