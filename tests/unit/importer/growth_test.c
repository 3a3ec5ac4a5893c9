/* Files that unpack to far more than their size. They are mostly filling that is quick to skip. */
#include "tests/unit/importer/gzip.h"
#include "tests/unit/importer/packets.h"

#define REFUSAL "the file unpacks to over 200 times its size, which is the limit past 16 MiB; "
#define RUN_OPENING "{\"unit\": \"ns\", \"series\": [{\"name\": \"a\", \"durations\": [7"

enum {
    MIB = 1 << 20,
};

/* Appends members that each unpack to a MiB of lines of spaces. */
static void append_blank_lines(struct buffer *out, int mib, int level)
{
    struct buffer lines = {0}, member = {0};
    while (lines.size < MIB)
        buffer_print(&lines, "%*s\n", MIB / 16 - 1, "");
    append_gzip(&member, view_of_buffer(&lines), level);
    for (int i = 0; i < mib; i++)
        buffer_append(out, member.bytes, member.size);
    buffer_free(&lines);
    buffer_free(&member);
}

/* How many whole MiB of content come out, and the error that ended them, if any. */
static int64_t unpacked_mib(const struct buffer *file, struct error *err)
{
    struct input *input;
    *err = (struct error){0};
    assert_true(input_open(&(struct input_options){.memory = view_of_buffer(file)}, &input, err));
    while (input_need(input, 1, err) && input_size(input) > 0)
        input->at = input->end;
    int64_t bytes = input_offset(input) + (int64_t)input_size(input);
    input_close(input);
    return bytes / MIB;
}

static void assert_refused_at_16_mib(const struct buffer *file)
{
    struct error err;
    assert_int_equal(unpacked_mib(file, &err), 16);
    assert_int_equal(err.kind, ERROR_LIMIT);
    assert_string_equal(err.message, REFUSAL "if it is a real recording, unpack it first");
}

static void a_gzip_bomb_is_refused_at_16_mib_however_long_it_is(void **state)
{
    (void)state;
    struct buffer file = {0}, twice = {0};
    struct error err;
    append_blank_lines(&file, 15, Z_DEFAULT_COMPRESSION);
    assert_int_equal(unpacked_mib(&file, &err), 15);
    assert_string_equal(err.message, "");
    append_blank_lines(&file, 1000, Z_DEFAULT_COMPRESSION);
    assert_refused_at_16_mib(&file);
    append_gzip(&twice, view_of_buffer(&file), Z_DEFAULT_COMPRESSION);
    assert_refused_at_16_mib(&twice);
    buffer_free(&file);
    buffer_free(&twice);
}

static void a_large_file_that_grows_less_is_read_to_its_end(void **state)
{
    (void)state;
    struct buffer file = {0};
    struct error err;
    append_blank_lines(&file, 1, Z_NO_COMPRESSION);
    append_blank_lines(&file, 39, Z_DEFAULT_COMPRESSION);
    assert_int_equal(unpacked_mib(&file, &err), 40);
    assert_string_equal(err.message, "");
    buffer_free(&file);
}

static void a_run_file_may_begin_with_more_that_is_all_alike(void **state)
{
    (void)state;
    struct buffer file = {0};
    append_gzip(&file, view_of(RUN_OPENING), Z_DEFAULT_COMPRESSION);
    append_blank_lines(&file, 17, Z_DEFAULT_COMPRESSION);
    append_gzip(&file, view_of("]}]}"), Z_DEFAULT_COMPRESSION);
    assert_has(imported_bytes(view_of_buffer(&file), NULL), "|a: 7");
    buffer_free(&file);
}

static void compressed_packets_count_together(void **state)
{
    (void)state;
    struct buffer zeros = {0}, trace = {0};
    memset(buffer_reserve(&zeros, 6 * (size_t)MIB), 0, 6 * (size_t)MIB);
    for (const char *how = "zs"; *how; how++) {
        buffer_clear(&trace);
        packets_write("{10:1 8:100 11:{9:1 23:'draw'}} {10:1 8:140 11:{9:2}}", &trace);
        for (int i = 0; i < 3; i++)
            packets_compress((struct view){zeros.bytes, 6 * (size_t)MIB}, *how, &trace);
        assert_has(imported_bytes(view_of_buffer(&trace), NULL),
                   REFUSAL "if it is a real recording, record without compression");
    }
    buffer_free(&zeros);
    buffer_free(&trace);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gzip_bomb_is_refused_at_16_mib_however_long_it_is),
        cmocka_unit_test(a_large_file_that_grows_less_is_read_to_its_end),
        cmocka_unit_test(a_run_file_may_begin_with_more_that_is_all_alike),
        cmocka_unit_test(compressed_packets_count_together),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
