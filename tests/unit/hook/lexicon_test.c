#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdio.h>
#include <string.h>

#include "clients/hook/lexicon.h"
#include "common/utf8.h"

static struct lexicon lexicon;

static const char *name_of(const char *text)
{
    return lexicon_name(&lexicon, text);
}

static void equal_labels_give_one_pointer(void **state)
{
    (void)state;
    char label[] = "lighting";
    const char *name = name_of(label);
    label[0] = 's';
    assert_string_equal(name, "lighting");
    assert_ptr_equal(name_of("lighting"), name);
    assert_ptr_not_equal(name_of(label), name);
    assert_null(name_of(""));
}

static void labels_that_count_frames_fold_into_one_name(void **state)
{
    (void)state;
    for (int frame = 0; frame < 2 * NAMES_MAX; frame++) {
        char label[32];
        snprintf(label, sizeof label, "Frame %d", frame);
        assert_string_equal(name_of(label), frame < NAMES_MAX_NUMBERED ? label : "Frame #");
    }
    assert_string_equal(name_of("Frame 3"), "Frame 3");
    assert_string_equal(name_of("cascade 100"), "cascade 100");
}

static void buffers_that_take_turns_share_a_family(void **state)
{
    (void)state;
    assert_ptr_equal(lexicon_family(&lexicon, "draw 0 of 3"), name_of("draw # of #"));
    assert_ptr_equal(lexicon_family(&lexicon, "draw 12 of 3"), name_of("draw # of #"));
    assert_null(lexicon_family(&lexicon, ""));
}

static void a_long_label_is_cut_between_characters(void **state)
{
    (void)state;
    char label[401] = "";
    for (size_t i = 0; i < 400; i += 2)
        snprintf(label + i, 3, "é");
    const char *name = name_of(label);
    assert_int_equal(strlen(name), NAMES_MAX_BYTES - 1);
    assert_true(utf8_valid(name, strlen(name)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_labels_give_one_pointer),
        cmocka_unit_test(labels_that_count_frames_fold_into_one_name),
        cmocka_unit_test(buffers_that_take_turns_share_a_family),
        cmocka_unit_test(a_long_label_is_cut_between_characters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
