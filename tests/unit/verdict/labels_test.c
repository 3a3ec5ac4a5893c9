/* What sentences call series that share a name. */
#include <stdlib.h>
#include <string.h>

#include "common/utf8.h"
#include "daemon/report/labels.h"
#include "tests/unit/verdict/trial.h"

/* Returns its index. */
static size_t add(struct run *run, size_t parent, const char *name, enum kind kind,
                  const char *track)
{
    struct series *series = run_add_series(run, name, kind, 1, 0);
    series->parent = parent;
    free(series->track);
    series->track = strdup(track);
    return run->series_count - 1;
}

#define assert_label(run, series, label) assert_string_equal(label_series(run, series).text, label)

static void a_name_gains_only_what_tells_it_from_its_namesakes(void **state)
{
    (void)state;
    const size_t top = SERIES_NO_PARENT;
    struct run run = run_empty();
    size_t left = add(&run, top, "left", KIND_GROUP, ""),
           right = add(&run, top, "right", KIND_GROUP, "");
    size_t lamps = add(&run, left, "lamps", KIND_DRAW, "");
    assert_label(&run, lamps, "lamps");
    size_t compile = add(&run, top, "lamps", KIND_COMPILE, "main");
    assert_label(&run, lamps, "lamps (draw)");
    assert_label(&run, compile, "lamps (compile)");

    size_t near = add(&run, add(&run, left, "post", KIND_GROUP, ""), "blur", KIND_PASS, "");
    size_t outer = add(&run, top, "blur", KIND_PASS, "");
    assert_label(&run, near, "post/blur");
    assert_label(&run, outer, "/blur");
    add(&run, add(&run, right, "post", KIND_GROUP, ""), "blur", KIND_PASS, "");
    assert_label(&run, near, "left/post/blur");

    size_t copy = add(&run, top, "left", KIND_GROUP, "queue 2");
    assert_label(&run, copy, "left [queue 2]");
    assert_label(&run, left, "left [default track]");
    run_free(&run);
}

static void long_names_are_cut_between_characters_and_keep_their_marks(void **state)
{
    (void)state;
    struct buffer name = {0};
    for (int i = 0; i < 1000; i++)
        buffer_print(&name, "光");
    struct run run = run_empty();
    size_t inner = SERIES_NO_PARENT;
    for (int depth = 0; depth < MODEL_MAX_DEPTH; depth++)
        inner = add(&run, inner, name.bytes, KIND_GROUP, "one");
    add(&run, inner - 1, name.bytes, KIND_GROUP, "two");
    add(&run, inner - 1, name.bytes, KIND_PASS, "one");
    struct series_label label = label_series(&run, inner);
    assert_true(utf8_valid(label.text, strlen(label.text)));
    assert_non_null(strstr(label.text, "光…/…/光"));
    assert_non_null(strstr(label.text, "光… (group) [one]"));
    buffer_free(&name);
    run_free(&run);
}

static void a_summary_tells_a_pass_from_a_compile_that_only_one_side_has(void **state)
{
    struct trial *trial = *state;
    struct script script = {.probe_share = 0.25, .probe_noise = 0.001, .noise = 0.002};
    trial_baseline(trial, script);
    script.change = 0.2;
    run_add_steady(trial_candidate(trial, script), "pass 0", KIND_COMPILE, 1000000, 600);
    trial_compare(trial);
    assert_true(mentions(trial->reply, "summary", "pass 0 (pass) is 20% slower"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_name_gains_only_what_tells_it_from_its_namesakes),
        cmocka_unit_test(long_names_are_cut_between_characters_and_keep_their_marks),
        TRIAL_TEST(a_summary_tells_a_pass_from_a_compile_that_only_one_side_has),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
