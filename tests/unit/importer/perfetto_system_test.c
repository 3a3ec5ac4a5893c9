#include "tests/unit/importer/packets.h"

#define PRINT(ts, tid, text) " 2:{1:" #ts " 2:" #tid " 3:{2:'" text "\n'}}"
#define STAGE "{8:0 53:{1:1 2:1000 17:'draw'}}"

static void atrace_slices_pair_across_cpus_and_lose_their_ids(void **state)
{
    (void)state;
    const char *run = imported_packets(
        "{1:{1:1" PRINT(9, 501, "E|500") PRINT(30, 502, "F|500|load|7") PRINT(
            40, 502,
            "H|500|io|7") "}}"
                          "{1:{1:0" PRINT(0, 501, "B|500|Choreographer#doFrame 12")
                              PRINT(2, 501, "B|500|a|b 4096 123456") PRINT(4, 501, "E") PRINT(
                                  10, 501, "S|500|load|7") PRINT(11, 501, "G|500|io|read|7")
                                  PRINT(12, 501, "C|500|heap|5") PRINT(
                                      13, 501,
                                      "hello") "4:{5:'Render' 3:501 6:0}}}"
                                               "{2:{1:{1:500 3:'com.example.game' 3:'--secret'}}}"
                                               "{45:{2:'acme/phone/board:14/AB1/1:user/"
                                               "release-keys'}}",
        NULL);
    assert_has(run, "cpu com.example.game/Render|Choreographer#doFrame: 9@0\n");
    assert_has(run, "|Choreographer#doFrame>a|b 4096: 2@2\n");
    assert_has(run, "cpu com.example.game/async|load: 20@10\n");
    assert_has(run, "cpu com.example.game/async|read: 29@11\n");
    assert_has(run, "os=Android 14\n");
    assert_has(run, "machine=acme/phone\n");
    assert_has(run, "and flows: 2.");
    assert_lacks(run, "secret");
}

static void presents_make_the_frames_and_a_browser_nearby_changes_nothing(void **state)
{
    (void)state;
    const char *run = imported_packets(
        "{1:{" PRINT(0, 500, "B|500|eglSwapBuffers") PRINT(1, 500, "E")
            PRINT(200000000, 500, "B|500|eglSwapBuffers") PRINT(200000001, 500, "E")
                PRINT(3, 601, "B|600|binder")
                    PRINT(4, 601, "E") "2:{1:5 4:{5:'CrRendererMain' 6:601}} 2:{1:5 4:{5:'game' "
                                       "6:500}}}} {8:7 53:{2:3 17:'draw'}}",
        NULL);
    assert_has(run, "frame game/frames|Frame interval: 200000000@0#0\n");
    assert_has(run, "|draw: 3@7#0\n");
}

static void render_stages_are_named_in_either_form(void **state)
{
    (void)state;
    const char *run = imported_packets(
        "{10:1 53:{7:{2:{1:'q0'} 2:{1:'q1'} 3:{1:'surface'} 3:{1:'binning'}}}}"
        "{10:2 8:0 53:{2:10 3:1 4:0}} {10:2 8:1 53:{2:4 3:1 4:1}} {10:2 8:2 53:{3:1 4:1}}"
        "{10:3 13:1 12:{24:{1:1 2:'compute'} 24:{1:2 2:'stage'} 1000:{1:1 2:'_Z1k' 3:'k()'}}}"
        "{10:3 8:5 53:{2:6 13:1 14:2}} {10:3 8:20 53:{2:7 13:1 14:2 19:1}}"
        "{10:3 8:30 53:{2:8 13:9 14:9}} {10:3 8:40 53:{2:-5 13:1 14:2}}",
        NULL);
    assert_has(run, "pass GPU/q1|surface>binning: 4@1\n");
    assert_has(run, "pass GPU/compute|stage: 6@5\n");
    assert_has(run, "draw GPU/compute|k(): 7@20\n");
    assert_has(run, "pass GPU/unknown queue|Unknown stage: 8@30\n");
    assert_has(run, "end before they start: 1.");
}

static void the_busiest_gpu_of_the_chosen_process_gives_the_name_and_the_clock(void **state)
{
    (void)state;
    static const char TRACE[] = "{128:{1:{1:'Small'} 1:{1:'Big' 6:{1:'driver_version' 2:'5.1'}}}}"
                                "{12:{23:{1:1 2:500 3:2} 23:{1:2 2:600 3:1}}}"
                                "{8:0 53:{2:1 5:1 17:'ui'}} {8:0 53:{2:9 5:2 11:1 17:'scene'}}"
                                "{8:0 129:{1:0 2:300000}} {8:0 129:{1:1 2:900000}}";
    const char *run = imported_packets(TRACE, NULL);
    assert_has(run, "gpu=Big\n");
    assert_has(run, "driver=5.1\n");
    assert_has(run, "=900\n");
    assert_lacks(run, "|ui");
    run = imported_packets(TRACE, "process=500");
    assert_has(run, "gpu=Small\n");
    assert_has(run, "api=Vulkan\n");
    assert_has(run, "=300\n");
    assert_lacks(run, "|scene");
    assert_has(imported_packets(TRACE, "all=true"), "GPU 0/unknown queue|ui");
}

static void every_source_of_state_is_read_in_its_own_unit(void **state)
{
    (void)state;
    static const struct {
        const char *trace, *reading;
    } CASES[] = {
        {STAGE "{1:{2:{1:5 332:{1:0 2:585000}}}}", "clock_mhz 5=585\n"},
        {STAGE "{1:{2:{1:5 509:{1:585000 2:0}}}}", "clock_mhz 5=585\n"},
        {STAGE "{1:{2:{1:5 509:{1:585 2:0}}}}", "clock_mhz 5=585\n"},
        {STAGE "{8:5 129:{2:585000}}", "clock_mhz 5=585\n"},
        {STAGE "{8:5 7:{17:585 17:100}}", "clock_mhz 5=585\n"},
        {STAGE "{8:5 7:{10:{1:'1c500000.mali' 2:585000000} 10:{1:'ddr' 2:9}}}",
         "clock_mhz 5=585\n"},
        {STAGE "{1:{" PRINT(5, 1, "C|1|gpu_freq|585000") "}}", "clock_mhz 5=585\n"},
        {STAGE "{60:{1:9 2:'GPU frequency' 8:{}}} {8:5 11:{9:4 11:9 44:585.5}}", "5=585.5\n"},
        {STAGE "{8:5 52:{1:{1:{1:3 2:'Core' 7:16 11:2}} 2:{1:3 3:1.5}}}", "clock_mhz 5=1500\n"},
        {STAGE "{12:{47:{1:1 2:{1:{1:3 2:'Power' 7:28}}}} 8:5 52:{4:1 2:{1:3 2:2500}}}",
         "power_w 5=2.5\n"},
        {STAGE "{8:2 52:{1:{1:{1:3 2:'Heat' 7:34}} 2:{1:3 2:40}}} {8:5 52:{2:{1:3 2:50}}}"
               "{8:9 52:{2:{1:3 2:60}}}",
         "temperature_c 5=60\n"},
        {STAGE "{1:{2:{1:5 341:{2:61500 4:'G3D'}}}}", "temperature_c 5=61.5\n"},
        {STAGE "{8:5 7:{15:{1:'thermal_zone3' 2:61 3:'gpuss-0'}}}", "temperature_c 5=61\n"},
        {STAGE "{1:{2:{1:5 342:{1:2 2:'thermal-gpufreq-0'}}}}", "throttle 5=2\n"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        assert_has(imported_packets(CASES[i].trace, NULL), CASES[i].reading);
}

static void sensors_are_never_mixed(void **state)
{
    (void)state;
    const char *run = imported_packets(
        STAGE "{8:1 7:{17:111 15:{2:22 3:'battery'} 15:{2:33 3:'skin'}}}"
              "{1:{2:{1:6 332:{2:600000}} 2:{1:4 332:{2:0}}}} {1:{2:{1:2 332:{2:500000}}}}",
        NULL);
    assert_has(run, "clock_mhz 2=500\nclock_mhz 6=600\n");
    assert_has(run, "temperature_c 1=33\n");
    assert_has(run, "the temperature is that of \"skin\"");
    assert_has(run, "other GPUs: 2.");
    assert_has(run, "was off: 1.");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(atrace_slices_pair_across_cpus_and_lose_their_ids),
        cmocka_unit_test(presents_make_the_frames_and_a_browser_nearby_changes_nothing),
        cmocka_unit_test(render_stages_are_named_in_either_form),
        cmocka_unit_test(the_busiest_gpu_of_the_chosen_process_gives_the_name_and_the_clock),
        cmocka_unit_test(every_source_of_state_is_read_in_its_own_unit),
        cmocka_unit_test(sensors_are_never_mixed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
