#include "tests/unit/importer/imported.h"

#define CLEAN "pass |lighting: 1500000#0 1250000#1\npass |blur: 250000#0 2000000#1\n"

static void saved_files_read_like_the_clean_one(void **state)
{
    (void)state;
    static const char *const FILES[] = {
        "frame,lighting_ms,blur_ms\n0,1.5,0.25\n1,1.25,2\n",
        "lighting (ms)\tblur [us]\r\n1.5\t250\r\n1.25\t2000",
        "Frame;lighting in ms;blur/ms\n0;1,5;0,25\n1;1,25;2\n",
        "sep=;\nlighting (ns);blur (ns)\n1.500.000;250.000\n1.250.000;2.000.000\n",
        "lighting_ns,blur_ns\n`1,500,000`,`250,000`\n`1,250,000.0`,2 000 000\n",
        "My benchmark,,\nGPU,H100\nRuns,2\n,,\nFrame #,lightingMs,blurMs\n0,1.5,.25\n1,1.25,2\n",
        "lighting_ms,blur_ms,\n1.5,0.25,\n\n1.25,2e0,\n",
        "frame,lighting,blur\n,ms,µs\n0,1.5,250\n1,1.25,2000\n",
        "lighting,blur\n1.5 ms,250us\n1.25ms,0.002 s\n",
        ",lighting_ms,blur_ms\n0, 1.5 ,`0.25`\n# pause\n1,+1.25,=`2`\n",
        "lighting（ｍｓ）,blur （ms）\n1.5,0.25\n1.25,2\n",
        "lighting_ms,blur\n-,ms\n1.5,0.25\n1.25,2\n",
        "# lighting_ms,blur_ms\n1.5,0.25\n1.25,2\n",
        "`lighting\n(ms)`,blur (ms)\n1.5,0.25\n1.25,2\n",
        "lighting_ms,blur_ms\n1.5,0.25\nlighting_ms,blur_ms\n1.25,2\n",
        "| lighting (ms) | blur (ms) |\n|---|--:|\n| 1.5 | 0.25 |\n| 1.25 | 2 |\n",
    };
    for (size_t i = 0; i < COUNT_OF(FILES); i++)
        assert_string_equal(imported(FILES[i], NULL), CLEAN);
}

static void time_clock_and_probe_are_not_passes(void **state)
{
    (void)state;
    assert_string_equal(
        imported("frame,t_ns,alt,blur,probe,mhz,temp_c,power_w,reasons\n"
                 "7,100,0,20,87,1980,57,360,0\n"
                 "8,900,0,21,,1400,57,360,4\n",
                 "unit=ns"),
        "pass |blur: 20#7 21#8\nprobe |probe: 87#7\n"
        "frame |frame (not measurable): lost@100#7 lost@900#8\n"
        "clock_mhz 100=1980\ntemperature_c 100=57\npower_w 100=360\nthrottle 100=0\n"
        "clock_mhz 900=1400\nthrottle 900=1\n");
}

static void a_frame_time_and_a_total_are_not_added_to_the_passes(void **state)
{
    (void)state;
    assert_string_equal(
        imported("time (s),frame (ms),blur_ms,total_ms,cpu_ms,arm\n1,16,1,3,4,1\n", NULL),
        "frame |frame: 16000000@1000000000#0/1\ngroup |total: 3000000#0/1\n"
        "pass |total>blur: 1000000#0/1\ncpu |cpu: 4000000#0/1\n");
}

static void wall_clock_times_set_the_start(void **state)
{
    (void)state;
    assert_has(imported("timestamp,a_ns,clock (GHz)\n2026-01-01T00:00:00Z,1,1.5\n"
                        "2026-01-01T00:00:01Z,1,1.2\n",
                        NULL),
               "clock_mhz 0=1500\nclock_mhz 1000000000=1200\nclock=1767225600000000000\n");
    assert_has(imported("time_ms,a_ns\n1767225600000,1\n1767225600016,1\n", NULL),
               "lost@0#0 lost@16000000#1\nclock=1767225600000000000\n");
}

static void an_empty_cell_did_not_run_and_na_was_lost(void **state)
{
    (void)state;
    const char *run = imported("a_ns,b_ns\n1,2\n,NA\n3\n", NULL);
    assert_has(run, "pass |a: 1#0 3#2\npass |b: 2#0 lost#1\n");
    assert_has(run, "Column \"a_ns\" is empty in 1 of 3 rows");
    assert_has(imported("a,b\n-,us\n1,2\n", "unit=ns"), "pass |a: 1#0\npass |b: 2000#0\n");
    assert_has(imported("a,b\nNA,1\n2,3\n", "unit=ns"), "pass |a: lost#0 2#1\n");
}

static void what_is_left_out_is_reported(void **state)
{
    (void)state;
    const char *run = imported("scene,a_ns,load (%),mhz,temp_c\nhall,1,9,900,50\nhall,2,9,800,50\n"
                               "Total,3,,,\nMade with a spreadsheet\n",
                               NULL);
    assert_has(run, "pass |a: 1#0 2#1\ntemperature_c 0=50\n");
    assert_has(run, "column 1, \"scene\", which holds text");
    assert_has(run, "\"load (%)\", which is neither a duration nor a state");
    assert_has(run, "\"mhz\", which changes, but no time column says when");
    assert_has(run, "Skipped rows of totals or notes: 2, the first on line 4.");
    assert_has(imported("sample,a\n9,1\n8,1\n", "unit=ns"), "is named like an index");
    assert_string_equal(imported("a_ns,draws,b_ns\n1,9,2\n", "ignore=draws,b"), "pass |a: 1#0\n");
}

static void a_last_row_that_stops_short_is_dropped(void **state)
{
    (void)state;
    assert_has(imported("a_ns,b_ns,c_ns\n10,20,30\n10,2", NULL),
               "|b: 20#0\npass |c: 30#0\nwarning: The file is cut off");
}

static void a_doubtful_separator_is_never_guessed_silently(void **state)
{
    (void)state;
    assert_has(imported("a_us\tb_us\n1,234\t2\n", NULL), "could mark decimals or thousands");
    assert_has(imported("a_us\n1,234\n", NULL), "could mark decimals or thousands");
    assert_has(imported("a_us\tb_us\n1,234\t2\n", "decimal=point"), "|a: 1234000#0");
    assert_has(imported("a_us\tb_us\n1,234\t2\n", "decimal=comma"), "|a: 1234#0");
    assert_has(imported("a_us\tb_us\n1,234\t2.5\n", NULL), "|a: 1234000#0");
    assert_has(imported("a_us;b_us\n1.234;2\n", NULL), "\"1.234\" were read as decimals");
}

static void rows_may_come_in_any_order_but_a_frame_only_once(void **state)
{
    (void)state;
    assert_has(imported("frame,a_ns\n64,1\n0,2\n0,3\n1,4\n", NULL), "a: 1#64 2#0 3#0 4#1\n");
    const char *twice = "frame,a_ns\n0,1\n1,2\nframe,a_ns\n0,3\n1,4\n";
    assert_has(imported(twice, NULL), "error: line 5, column \"frame\": frame 0 came earlier too");
    assert_has(imported(twice, "ignore=frame"), "a: 1#0 2#1 3#2 4#3\n");
}

static void text_in_the_first_cell_of_a_pass_is_an_error_too(void **state)
{
    (void)state;
    const char *table = "a,b\nerr,2\n3,4\n";
    assert_has(imported(table, "unit=ns"),
               "error: line 3, column \"a\": this is a number, but line 2 holds text");
    assert_has(imported(table, "unit=ns ignore=a"), "pass |b: 2#0 4#1\n");
}

static void faults_name_their_line_and_column(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"t_ns,blur\n1,2\n", "line 2, column \"blur\": it has no unit"},
        {"a_ms,b_ms\n1,2\n1,-2\n", "line 3, column \"b_ms\": the duration -2 is negative"},
        {"a_ms,b_ms\n1,NaN\n", "\"NaN\" is not a finite number"},
        {"a_ms,b_ms\n1,2\nfast,slow\n1,2\n1,2\n",
         "line 3, column \"a_ms\": \"fast\" is not a number"},
        {"a_ms,b_ms\n1,2\n1,2,5\n", "line 3 has 3 cells, and the header on line 1 has 2"},
        {"a_ms,b_ms\n1,2\n#DIV/0!,2\n", "line 3, column \"a_ms\": \"#DIV/0!\" is not a number"},
        {"a_ms,a (us)\n1,2\n", "two columns are named \"a\""},
        {"a_ms,b_ms\n", "no rows under the header"},
        {"a_ms,b_ms\n1,2\n`3,4\n", "line 3: a quote opens here"},
        {"frame,pass,ms\n0,blur,1\n", "a row for each pass"},
        {"frame,a_ms\n16.7,1\n", "\"16.7\" is not a frame number"},
        {"time_ms,a_ms\n5,1\n4,1\n", "the time goes backwards"},
        {"frame,time_ms\n0,5\n", "no column under the header on line 1 holds durations"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const char *result = imported(CASES[i][0], NULL);
        assert_has(result, "error: ");
        assert_has(result, CASES[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(saved_files_read_like_the_clean_one),
        cmocka_unit_test(time_clock_and_probe_are_not_passes),
        cmocka_unit_test(a_frame_time_and_a_total_are_not_added_to_the_passes),
        cmocka_unit_test(wall_clock_times_set_the_start),
        cmocka_unit_test(an_empty_cell_did_not_run_and_na_was_lost),
        cmocka_unit_test(what_is_left_out_is_reported),
        cmocka_unit_test(a_last_row_that_stops_short_is_dropped),
        cmocka_unit_test(a_doubtful_separator_is_never_guessed_silently),
        cmocka_unit_test(rows_may_come_in_any_order_but_a_frame_only_once),
        cmocka_unit_test(text_in_the_first_cell_of_a_pass_is_an_error_too),
        cmocka_unit_test(faults_name_their_line_and_column),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
