#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "common/buffer.h"
#include "common/units.h"
#include "common/utf8.h"

static void timestamps_are_read_as_people_write_them(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"2026-03-01T12:00:00Z", "2026-03-01T12:00:00Z"},
        {"2026-03-01 12:00", "2026-03-01T12:00:00Z"},
        {"2026-03-01T13:30:00.5+01:30", "2026-03-01T12:00:00.500Z"},
        {"2026-03-01T13:00:00 01:00", "2026-03-01T12:00:00Z"},
        {"2026-03-01 04:00:00 -0800", "2026-03-01T12:00:00Z"},
        {"2026-03-01T12:00:00.1234567891Z", "2026-03-01T12:00:00.123456789Z"},
        {"2028-02-29", "2028-02-29T00:00:00Z"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        int64_t unix_ns = 0;
        struct error err;
        assert_true(timestamp_parse(CASES[i][0], &unix_ns, &err));
        assert_string_equal(timestamp_text(unix_ns).text, CASES[i][1]);
    }
}

static void impossible_or_ambiguous_timestamps_are_refused(void **state)
{
    (void)state;
    static const char *const CASES[] = {
        "", "01/02/2026", "2026-02-30", "2026-03-01T24:00", "2026-03-01T12:00 PST", "9999-01-01",
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        int64_t unix_ns;
        struct error err;
        assert_false(timestamp_parse(CASES[i], &unix_ns, &err));
        assert_non_null(strstr(err.message, "write it like"));
    }
}

static void durations_take_the_unit_that_suits(void **state)
{
    (void)state;
    assert_string_equal(duration_text(850).text, "850 ns");
    assert_string_equal(duration_text(47000).text, "47.0 µs");
    assert_string_equal(duration_text(999600).text, "1.00 ms");
    assert_string_equal(duration_text(-1119000).text, "-1.12 ms");
    assert_string_equal(duration_text(3.6e12).text, "3600 s");
}

static void malformed_utf8_is_found_and_repaired(void **state)
{
    (void)state;
    assert_true(utf8_valid("aé✨😀", 10));
    assert_false(utf8_valid("\xC0\xAF", 2));         /* overlong */
    assert_false(utf8_valid("\xED\xA0\x80", 3));     /* a surrogate */
    assert_false(utf8_valid("\xF4\x90\x80\x80", 4)); /* past U+10FFFF */
    assert_false(utf8_valid("a\0b", 3));

    char out[16] = {0};
    assert_int_equal(utf8_repair("a\xFF✨", 5, out, 6), 4);
    assert_string_equal(out, "a\xEF\xBF\xBD");
}

static void a_long_message_is_cut_between_characters(void **state)
{
    (void)state;
    struct buffer name = {0};
    for (int i = 0; i < 500; i++)
        buffer_print(&name, "✨");
    struct error err;
    error_limit(&err, "%s", name.bytes);
    error_at(&err, "line %d", 12);
    assert_int_equal(err.kind, ERROR_LIMIT);
    assert_memory_equal(err.message, "line 12: ✨", 12);
    assert_true(utf8_valid(err.message, strlen(err.message)));
    buffer_free(&name);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(timestamps_are_read_as_people_write_them),
        cmocka_unit_test(impossible_or_ambiguous_timestamps_are_refused),
        cmocka_unit_test(durations_take_the_unit_that_suits),
        cmocka_unit_test(malformed_utf8_is_found_and_repaired),
        cmocka_unit_test(a_long_message_is_cut_between_characters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
