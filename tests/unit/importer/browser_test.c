#include "tests/unit/importer/imported.h"
#include "tests/unit/importer/trace_events.h"

#define MAIN_THREAD(pid) NAMED(pid, "thread", "CrRendererMain")
#define CALLBACK(ts) SLICE("FireAnimationFrame", ts, 100)
#define INSTANT(name, ts) EVENT(1, "I", name, ts, "")
#define COMMIT(pid, url) EVENT(pid, "I", "CommitLoad", 0, ",`args`:{`data`:{`url`:`" url "`}}")

static const char TABS[] = "[" MAIN_THREAD(1) MAIN_THREAD(2) NAMED(3, "process", "Gpu")
    NAMED(4, "process", "Browser") COMMIT(1, "https://game.test/play?token=secret")
        COMMIT(2, "https://mail.test/") CALLBACK(0) CALLBACK(16000) SLICE_IN(2, "mail", 0, 1, "")
            SLICE_IN(2, "mail", 2, 1, "") SLICE_IN(2, "mail", 4, 1, "")
                SLICE_IN(3, "GPUTask", 5, 1, "") SLICE_IN(4, "menu", 5, 1, "");

static void the_page_that_draws_is_kept_with_the_gpu_process(void **state)
{
    (void)state;
    const char *run = imported(TABS, NULL);
    assert_has(run,
               "cpu Renderer/CrRendererMain|FireAnimationFrame: 100000@0#0 100000@16000000#1\n");
    assert_has(run, "cpu GPU Process/Thread|GPUTask: 1000@5000#0\n");
    assert_has(run, "kept: https://game.test/play. Choose another with --page.");
    assert_has(run, "left out without --all: 4.");
    assert_lacks(run, "mail");
    assert_lacks(run, "secret");
}

static void another_page_or_process_can_be_asked_for(void **state)
{
    (void)state;
    const char *run = imported(TABS, "page=MAIL");
    assert_has(run, "Renderer/CrRendererMain|mail:");
    assert_lacks(run, "FireAnimationFrame");
    run = imported(TABS, "process=browser");
    assert_has(run, "|menu:");
    assert_lacks(run, "Renderer");
    assert_has(imported(TABS, "all=true"), "Other renderer/CrRendererMain|mail:");
    assert_has(imported(TABS, "page=news"),
               "the trace has https://game.test/play, https://mail.test/");
    assert_has(imported(TABS, "process=9"), "GPU Process (3), Browser (4)");
}

static void callbacks_of_one_frame_count_once_and_idling_is_no_slow_frame(void **state)
{
    (void)state;
    const char *run =
        imported("[" MAIN_THREAD(1) CALLBACK(0) INSTANT("RequestAnimationFrame", 5) CALLBACK(110)
                     CALLBACK(300000) INSTANT("RequestAnimationFrame", 900000) CALLBACK(910000)
                         CALLBACK(926000),
                 NULL);
    assert_has(run, "frame Renderer/frames|Frame interval: 300000000@0#0 16000000@910000000#2\n");
    assert_has(run, "left out of the frame intervals: 1.");
}

static void without_callbacks_the_drawn_frames_serve(void **state)
{
    (void)state;
    assert_has(imported("[" MAIN_THREAD(1) INSTANT("DrawFrame", 0) INSTANT("DroppedFrame", 80000)
                            INSTANT("DrawFrame", 160000) INSTANT("DrawFrame", 900000)
                                INSTANT("DrawFrame", 916000),
                        NULL),
               "Frame interval: 160000000@0#0 16000000@900000000#2\n");
}

static void compilation_shows_its_label_and_keeps_its_own_name(void **state)
{
    (void)state;
    assert_string_equal(
        imported(
            "[" SLICE_IN(1, "DeviceBase::APICreateRenderPipeline", 0, 9, ",`args`:{`label`:`sky`}")
                SLICE_IN(1, "DeviceBase::APICreateShaderModule", 10, 1, ",`args`:{`label`:`None`}"),
            NULL),
        "compile Process/Thread|DeviceBase::APICreateRenderPipeline: sky: 9000@0\n"
        "compile Process/Thread|DeviceBase::APICreateRenderPipeline: "
        "sky>DeviceBase::APICreateRenderPipeline: 9000@0\n"
        "compile Process/Thread|DeviceBase::APICreateShaderModule: 1000@10000\n");
}

#define CHUNK(ts, data)                                                                            \
    "{`ph`:`P`,`name`:`ProfileChunk`,`pid`:1,`tid`:2,`id`:`0x1`,`ts`:" #ts ",`args`:{`data`:" data \
    "}},"

static void profile_chunks_join_the_thread_that_was_sampled(void **state)
{
    (void)state;
    assert_has(
        imported(
            "[" MAIN_THREAD(1) CHUNK(30,
                                     "{`cpuProfile`:{`samples`:[2,1,2,2]},`timeDeltas`:[5,5,5,5]}")
                CHUNK(20,
                      "{`timeDeltas`:[5],`cpuProfile`:{`samples`:[2],`nodes`:[{`id`:1,`callFrame`:"
                      "{`functionName`:`(idle)`}},{`id`:2,`callFrame`:{`functionName`:`f`}}]}}")
                    EVENT(1, "P", "Profile", 10, ",`id`:`0x1`,`args`:{`data`:{`startTime`:10}}"),
            NULL),
        "js Renderer/CrRendererMain|f: 10000@5000 5000@20000\n");
}

static void the_gpu_is_named_without_angles_wrapping(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"ANGLE (Apple, ANGLE Metal Renderer: Apple M3 Max, Version 14.4 (Build 23E214))",
         "gpu=Apple M3 Max\n"},
        {"ANGLE (NVIDIA, NVIDIA GeForce RTX 4070 (0x00002786) Direct3D11 vs_5_0 ps_5_0, D3D11-31)",
         "gpu=NVIDIA GeForce RTX 4070\n"},
        {"ANGLE (Intel, Vulkan 1.3.2 (Intel(R) Arc(tm) A770 (DG2) (0x000056A0)), Mesa-23)",
         "gpu=Intel(R) Arc(tm) A770 (DG2)\n"},
        {"Adreno (TM) 740", "gpu=Adreno (TM) 740\n"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        struct buffer file = {0};
        buffer_print(&file,
                     "{`traceEvents`:[" SLICE(
                         "a", 0, 1) "],`metadata`:{`cpuThrottling`:4,"
                                    "`command_line`:`chrome --secret`,`gpu-gl-renderer`:`%s`}}",
                     CASES[i][0]);
        const char *run = imported(file.bytes, NULL);
        assert_has(run, CASES[i][1]);
        assert_has(run, "condition.cpu_throttling=4\n");
        assert_lacks(run, "secret");
        buffer_free(&file);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_page_that_draws_is_kept_with_the_gpu_process),
        cmocka_unit_test(another_page_or_process_can_be_asked_for),
        cmocka_unit_test(callbacks_of_one_frame_count_once_and_idling_is_no_slow_frame),
        cmocka_unit_test(without_callbacks_the_drawn_frames_serve),
        cmocka_unit_test(compilation_shows_its_label_and_keeps_its_own_name),
        cmocka_unit_test(profile_chunks_join_the_thread_that_was_sampled),
        cmocka_unit_test(the_gpu_is_named_without_angles_wrapping),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
