/* Frame logs, xctrace and powermetrics. The made-up files among the fuzz seeds serve here too. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/unit/importer/imported.h"

#define INTO "into=0000000000000001"
#define PRESENTS "Application,ProcessID,TimeInSeconds,MsBetweenPresents\n"

/* Imports the seeds in `names`, joined, without their last `cut` bytes. */
static const char *seeds(const char *names, size_t cut, const char *settings)
{
    struct buffer content = {0};
    for (size_t size; (size = strcspn(names, " ")) > 0; names += size + (names[size] == ' ')) {
        char path[100];
        snprintf(path, sizeof path, "tests/fuzz/seeds/%.*s", (int)size, names);
        FILE *file = fopen(path, "rb");
        assert_non_null(file);
        buffer_grew(&content, fread(buffer_reserve(&content, 8192), 1, 8192, file));
        fclose(file);
    }
    const char *run = imported_bytes((struct view){content.bytes, content.size - cut}, settings);
    buffer_free(&content);
    return run;
}

static void presentmon_keeps_the_programs_main_swap_chain(void **state)
{
    (void)state;
    const char *run = seeds("presentmon/two-processes.csv", 0, NULL);
    assert_has(run, "|Frame interval: 10000000@0#0 12000000@10000000#1 11000000@22000000#2\n");
    assert_has(run, "pass |GPU busy: 5500000#0 lost#1 6000000#2\n");
    assert_has(run, "clock_mhz 10000000=1700\nthrottle 10000000=1\nclock_mhz 22000000=nan\n");
    assert_has(run, "left out dwm.exe (id 7, frames: 1)");
    assert_has(run, "left out 0xB0 (frames: 1)");
    assert_has(seeds("presentmon/two-processes.csv", 0, "swap_chain=0xb0"), ": 99000000@0#0\n");
    assert_has(seeds("presentmon/two-processes.csv", 0, "process=DWM"), ": 16000000@0#0\n");
    assert_has(seeds("presentmon/two-processes.csv", 0, "all=true"), "game.exe #2|GPU busy");
}

static void an_open_choice_of_process_lists_the_choices(void **state)
{
    (void)state;
    assert_has(imported(PRESENTS "a.exe,1,1.5,4.5\nb.exe,2,1.5,4.5\n", NULL),
               "--process: a.exe (id 1, frames: 1), b.exe (id 2, frames: 1)");
}

static void capframex_names_the_device_but_gives_no_clock_reading(void **state)
{
    (void)state;
    const char *run = seeds("presentmon/capframex.csv", 0, NULL);
    assert_has(run, "gpu=Example GPU 100\nos=Example OS\napi=D3D9\n");
    assert_has(run, "clock=1577934243996000000\n");
    assert_lacks(run, "clock_mhz");
}

static void a_log_from_a_spreadsheet_reads_like_a_clean_one(void **state)
{
    (void)state;
    assert_has(imported("My test;;\r\nProcessID;CPUStartQPC;FrameTime\r\n1;2,4E+12;12,545\r\n"
                        "1;2,4E+12;0,5\r\nTotal;;13,045\r\n",
                        NULL),
               "Frame interval: 12545000@0#0 500000@12545000#1\n");
}

static void a_damaged_frame_log_is_cut_or_refused(void **state)
{
    (void)state;
    const char *run = imported(PRESENTS "a,1,1.5,4.5\na,1,1.6,-3\na,1,1.", NULL);
    assert_has(run, "Frame interval: 4500000@0#0 lost@");
    assert_has(run, "interrupted");
    assert_has(imported(PRESENTS "a,1,1.5,soon\n", NULL), "error: line 2: \"soon\" in column 4");
}

static void mangohud_says_when_rows_are_not_frames(void **state)
{
    (void)state;
    const char *run = seeds("mangohud/sampled.csv", 0, NULL);
    assert_has(run, "Frame interval: 8000000@0#0 10000000@100000000#1\n");
    assert_has(run, "gpu=Example GPU (chip, LLVM 15)\nos=Example Linux\ndriver=Mesa 1.2\n");
    assert_has(run, "a row every 102 ms");
    assert_lacks(run, "power_w");
    assert_has(seeds("mangohud/sampled.csv mangohud/sampled.csv", 0, NULL), "#3\n");
    assert_has(seeds("mangohud/sampled.csv", 4, NULL), "Frame interval: 8000000@0#0\n");
    assert_has(imported("fps,frametime,gpu_load\n125,8000,9\n", NULL), ": 8000000@0#0\n");
}

static void the_huds_counter_shows_whether_frames_are_doubled(void **state)
{
    (void)state;
    const char *run = seeds("metal-hud/doubled.log", 0, NULL);
    assert_has(run, "GPU time: lost#0 2000000#1 3000000#2 4000000#3 5000000#4 6000000#5\n");
    assert_has(run, "clock=1767323045000000000\n");
    assert_has(imported("metal-HUD: 1,1,1,8.33,2.00,8.33,2.00\n"
                        "metal-HUD: 3,1,1,8.33,2.00,8.33,2.00\n",
                        NULL),
               "2000000#3\n");
    assert_has(imported("metal-HUD: 1,7.50,1.25<private>\n", NULL), "the program's own stderr");
}

static void powermetrics_gives_readings_for_a_run(void **state)
{
    (void)state;
    assert_has(seeds("powermetrics/two.txt", 0, INTO),
               "clock_mhz 0..1000000000=900\nthermal 0..1000000000=1\npower_w 0..1000000000=2.5\n"
               "power_w 1000000000..2005000000=0\nclock=1767323045000000000\n");
    assert_has(seeds("powermetrics/one.plist", 0, INTO),
               "clock_mhz 0..1000000000=812.5\nthermal 0..1000000000=2\npower_w 0..1000000000=1.5");
    const char *alone = seeds("powermetrics/one.plist", 0, NULL);
    assert_has(alone, "machine=Example2,1\n");
    assert_has(alone, "warning: The file has state readings but no timings.");
}

static void xctrace_tables_make_one_run(void **state)
{
    (void)state;
    const char *run =
        seeds("xctrace/states.xml xctrace/intervals.xml xctrace/contents.xml", 0, NULL);
    assert_has(run, "command_buffer |main: 500@1000#1 300@9000#2\n"
                    "pass Vertex|main>sky & sun: 100@1000#1\n"
                    "pass Fragment|main>sky & sun: 450@1050#1 300@9000#2\n"
                    "frame |Frame interval: 8000@1000#1\n");
    assert_has(run, "level 0..9500=1\nthermal 0..9900=1\nos=iOS 26.0\nmachine=Phone 9\nlocked 0=1");
    assert_has(run, "clock=1767323045000000000\n");
    assert_lacks(run, "secret");
    assert_lacks(seeds("xctrace/states.xml xctrace/intervals.xml", 0, NULL), "locked");
    assert_has(seeds("xctrace/intervals.xml xctrace/intervals.xml", 0, NULL), "a second export");
}

static void damaged_or_hostile_xml_is_cut_or_refused(void **state)
{
    (void)state;
    const char *run = seeds("xctrace/intervals.xml", 60, NULL);
    assert_has(run, "|main: 500@1000#1\n");
    assert_has(run, "interrupted");
    assert_has(imported("<!DOCTYPE a [<!ENTITY b 'c'>]><trace-query-result/>", NULL), "entities");
    assert_has(imported("<trace-query-result>\n<node><row><a ref='9'/>", NULL),
               "line 2: ref=\"9\"");
    struct buffer deep = {0};
    for (int i = 0; i < 100; i++)
        buffer_print(&deep, "<trace-query-result>");
    assert_has(imported(deep.bytes, NULL), "limit: line 1: the XML nests deeper");
    buffer_free(&deep);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(presentmon_keeps_the_programs_main_swap_chain),
        cmocka_unit_test(an_open_choice_of_process_lists_the_choices),
        cmocka_unit_test(capframex_names_the_device_but_gives_no_clock_reading),
        cmocka_unit_test(a_log_from_a_spreadsheet_reads_like_a_clean_one),
        cmocka_unit_test(a_damaged_frame_log_is_cut_or_refused),
        cmocka_unit_test(mangohud_says_when_rows_are_not_frames),
        cmocka_unit_test(the_huds_counter_shows_whether_frames_are_doubled),
        cmocka_unit_test(powermetrics_gives_readings_for_a_run),
        cmocka_unit_test(xctrace_tables_make_one_run),
        cmocka_unit_test(damaged_or_hostile_xml_is_cut_or_refused),
    };
    setenv("TZ", "UTC", 1);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
