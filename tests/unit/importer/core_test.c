#include "clients/importer/core/decimal.h"
#include "tests/unit/importer/gzip.h"

#define TABLE "blur (µs)\n1\n2\n"
#define TABLE_RUN "pass |blur: 1000#0 2000#1\n"

static int64_t scaled(const char *text, int power)
{
    struct decimal value;
    int64_t result;
    assert_true(decimal_parse(view_of(text), &value));
    return decimal_scale(value, power, &result) ? result : INT64_MIN;
}

static void decimals_become_nanoseconds_exactly(void **state)
{
    (void)state;
    assert_int_equal(scaled("1739836029603018.756", UNIT_US), INT64_C(1739836029603018756));
    assert_int_equal(scaled("0.0000005", UNIT_MS), 1);
    assert_int_equal(scaled("0.00000049999999999999999999999", UNIT_MS), 0);
    assert_int_equal(scaled("-1.5E-3", UNIT_S), -1500000);
    assert_int_equal(scaled("1e-99999999999", UNIT_S), 0);
    assert_int_equal(scaled("0e99", UNIT_S), 0);
    assert_int_equal(scaled("9223372036854775807", UNIT_NS), INT64_MAX);
    assert_int_equal(scaled("9223372036854775808", UNIT_NS), INT64_MIN);
    assert_int_equal(scaled("1e99999999999", UNIT_NS), INT64_MIN);
}

static void gzip_members_are_joined_and_padding_is_ignored(void **state)
{
    (void)state;
    struct buffer file = {0}, twice = {0};
    append_gzip(&file, view_of("blur (µs)\n1"), Z_NO_COMPRESSION);
    append_gzip(&file, view_of(""), Z_NO_COMPRESSION);
    append_gzip(&file, view_of("\n2\n"), Z_NO_COMPRESSION);
    buffer_append(&file, "\0\0\0", 3);
    assert_string_equal(imported_bytes(view_of_buffer(&file), NULL), TABLE_RUN);
    append_gzip(&twice, view_of_buffer(&file), Z_NO_COMPRESSION);
    assert_string_equal(imported_bytes(view_of_buffer(&twice), NULL), TABLE_RUN);
    buffer_free(&file);
    buffer_free(&twice);
}

static void a_cut_gzip_stream_keeps_whole_rows_and_a_damaged_one_fails(void **state)
{
    (void)state;
    struct buffer file = {0};
    append_gzip(&file, view_of(TABLE "345\n"), Z_NO_COMPRESSION);
    const char *run = imported_bytes((struct view){file.bytes, file.size - 10}, NULL);
    assert_has(run, TABLE_RUN "warning: The file is cut off");
    assert_has(run, "interrupted");
    file.bytes[file.size - 10] = '9';
    assert_has(imported_bytes(view_of_buffer(&file), NULL), "error: the gzip data is damaged");
    buffer_free(&file);
}

static void every_encoding_reads_like_utf8(void **state)
{
    (void)state;
    static const uint16_t TEXT[] = u"\uFEFFblur\U0001F600 (\u00B5s)\r\n1\r\n";
    for (unsigned form = 0; form < 4; form++) {
        struct buffer file = {0};
        for (size_t i = form / 2; TEXT[i]; i++) {
            char pair[] = {(char)(TEXT[i] >> 8), (char)TEXT[i], (char)(TEXT[i] >> 8)};
            buffer_append(&file, pair + form % 2, 2);
        }
        assert_string_equal(imported_bytes(view_of_buffer(&file), NULL), "pass |blur😀: 1000#0\n");
        buffer_free(&file);
    }
    assert_string_equal(imported("\xEF\xBB\xBF" TABLE, NULL), TABLE_RUN);
    assert_string_equal(imported("blur (\xB5s)\r1\r2", NULL), TABLE_RUN);
}

static void what_cannot_be_read_gets_advice(void **state)
{
    (void)state;
    assert_string_equal(imported(" \n", NULL), "error: the file is empty");
    assert_has(imported("Dear reader,\nhello.\n", NULL), "Export one of these instead: ");
    assert_has(imported("1,2\n3,4\n", NULL), "with a header row");
    assert_has(imported("MTSP....", NULL), ".gputrace captures cannot be read");
    assert_has(imported("PK\3\4....", NULL), "save the sheet as CSV");
}

static void settings_come_after_the_files_own_fields(void **state)
{
    (void)state;
    const char *run = imported("{`unit`:`ns`,`variant`:`a`,`started_at`:`2026-01-01T00:00:00Z`,"
                               "`series`:[{`name`:`x`,`durations`:[1]}]}",
                               "variant=b budget=60fps started_at=1970-01-01T00:00:01Z");
    assert_has(run, "variant=a\nvariant=b\nbudget_ns=16666667\nclock=1000000000\n");
    assert_has(imported(TABLE, "budget=16.7ms"), "budget_ns=16700000\n");
}

static void wrong_settings_are_refused_by_name(void **state)
{
    (void)state;
    assert_has(imported(TABLE, "brnch=x"), "\"brnch\" is not a setting; use project, benchmark");
    assert_has(imported(TABLE, "unit=minutes"), "use ns, us, ms or s");
    assert_has(imported(TABLE, "budget=16"), "like 16.7ms or 60fps");
    assert_has(imported(TABLE, "all=maybe"), "use true or false");
    assert_has(imported(TABLE, "into=12"), "16 hex digits");
}

static void into_sends_only_readings_and_says_what_it_assumed(void **state)
{
    (void)state;
    const char *into = "into=00000000000000ab title=x";
    assert_string_equal(imported("{`unit`:`s`,`started_at`:`1970-01-01T00:00:01Z`,`os`:`x`,"
                                 "`states`:[{`start`:2,`clock_mhz`:900}]}",
                                 into),
                        "attach=00000000000000ab\nclock_mhz 2000000000=900\nclock=1000000000\n");
    const char *run = imported("t_ns,blur_ms,mhz\n5,1,900\n", into);
    assert_lacks(run, "blur");
    assert_has(run, "Only the state readings");
    assert_has(run, "no wall-clock time");
    assert_has(imported(TABLE, into), "error: the file has no state readings");
    const char *refusal = "error: the file has state readings but no timings";
    assert_has(imported("{`unit`:`s`,`states`:[{`start`:2,`locked`:true}]}", NULL), refusal);
    assert_has(imported("t_ns,mhz\n5,900\n", NULL), "to a run with --into RUN");
}

static void a_fault_after_batches_were_sent_discards_them(void **state)
{
    (void)state;
    struct buffer file = {0};
    buffer_print(&file, "blur_ns\n");
    for (int i = 0; i < 200000; i++)
        buffer_print(&file, "%s\n", i % 2 ? "1" : "999999999999");
    buffer_print(&file, "-1\n");
    assert_has(imported_bytes(view_of_buffer(&file), NULL), "error: line 200002");
    buffer_free(&file);
}

static void warnings_past_the_limit_are_counted(void **state)
{
    (void)state;
    struct buffer file = {0};
    buffer_print(&file, "{`unit`:`ns`,`series`:[{`name`:`x`,`durations`:[1]}]");
    for (int i = 0; i < 150; i++)
        buffer_print(&file, ",`key%d`:0", i);
    buffer_print(&file, "}");
    assert_has(imported(file.bytes, NULL),
               "\"key98\" at the top level.\nwarning: Warnings left out: 51.");
    buffer_free(&file);
}

static void near_misses_say_what_to_import_instead(void **state)
{
    (void)state;
    assert_has(imported("<!doctype html>\n<p>a,b\n1,2\n", NULL), "error: this is a web page");
    assert_has(imported("\n<HTML lang=en>", NULL), "error: this is a web page");
    assert_has(imported("{`Info`:{},`Runs`:[{`CaptureData`:{}}]}", NULL), "file mode to CSV");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(decimals_become_nanoseconds_exactly),
        cmocka_unit_test(gzip_members_are_joined_and_padding_is_ignored),
        cmocka_unit_test(a_cut_gzip_stream_keeps_whole_rows_and_a_damaged_one_fails),
        cmocka_unit_test(every_encoding_reads_like_utf8),
        cmocka_unit_test(what_cannot_be_read_gets_advice),
        cmocka_unit_test(settings_come_after_the_files_own_fields),
        cmocka_unit_test(wrong_settings_are_refused_by_name),
        cmocka_unit_test(into_sends_only_readings_and_says_what_it_assumed),
        cmocka_unit_test(a_fault_after_batches_were_sent_discards_them),
        cmocka_unit_test(warnings_past_the_limit_are_counted),
        cmocka_unit_test(near_misses_say_what_to_import_instead),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
