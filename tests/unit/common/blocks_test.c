#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "common/blocks.h"

enum {
    MOST_VALUES = 2 * BLOCK_VALUES + 1,
};

struct column {
    int64_t values[MOST_VALUES];
    uint8_t bytes[(MOST_VALUES + 2) * BLOCK_WORD_BYTES];
    size_t count, size;
    uint64_t bits;
};

static struct column make_column(size_t count, unsigned value_bits)
{
    struct column column = {.count = count};
    uint64_t noise = count;
    for (size_t i = 0; value_bits > 0 && i < count; i++) {
        noise = noise * UINT64_C(6364136223846793005) + 1;
        column.bits |= noise >> (64 - value_bits);
        column.values[i] = (int64_t)(noise >> (64 - value_bits));
    }
    column.size = (size_t)(blocks_write(column.values, count, column.bytes) - column.bytes);
    return column;
}

/* From a block of just that size, so that a sanitizer sees any read past it. */
static bool reads_back(const struct column *column, size_t size)
{
    int64_t values[MOST_VALUES];
    uint64_t bits;
    uint8_t *bytes = malloc(size ? size : 1);
    assert_non_null(bytes);
    memcpy(bytes, column->bytes, size);
    const uint8_t *end = blocks_read(bytes, bytes + size, column->count, values, &bits);
    if (end) {
        assert_ptr_equal(end, bytes + size);
        assert_memory_equal(values, column->values, column->count * sizeof *values);
        assert_int_equal(bits, column->bits);
    }
    bool whole = end != NULL;
    free(bytes);
    return whole;
}

static void every_width_and_length_comes_back(void **state)
{
    (void)state;
    for (unsigned value_bits = 0; value_bits <= 64; value_bits++) {
        for (size_t count = 1; count <= MOST_VALUES; count++) {
            struct column column = make_column(count, value_bits);
            assert_true(reads_back(&column, column.size));
        }
    }
}

static void a_column_cut_anywhere_is_refused(void **state)
{
    (void)state;
    struct column column = make_column(MOST_VALUES, 20);
    assert_int_equal(column.size, 3 + 3 * MOST_VALUES);
    for (size_t size = 0; size < column.size; size++)
        assert_false(reads_back(&column, size));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_width_and_length_comes_back),
        cmocka_unit_test(a_column_cut_anywhere_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
