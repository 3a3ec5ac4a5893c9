/* The parts of a hook that need no run. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "clients/hook/chance.h"
#include "clients/hook/deputy.h"
#include "clients/hook/probe_plan.h"
#include "clients/hook/source_text.h"
#include "clients/hook/table.h"
#include "tests/unit/library/saved.h"

static void the_table_agrees_with_an_array_through_puts_and_takes(void **state)
{
    (void)state;
    void *truth[500] = {0};
    struct table table = {0};
    assert_null(table_take(&table, truth));
    assert_false(table_put(&table, NULL, truth));
    for (uint64_t step = 0; step < 50000; step++) {
        void **key = &truth[(size_t)(chance_at(1, step) * 500)];
        assert_ptr_equal(table_get(&table, key), *key);
        if (chance_at(2, step) < 0.5) {
            assert_true(table_put(&table, key, *key = &truth[step % 500]));
        } else {
            assert_ptr_equal(table_take(&table, key), *key);
            *key = NULL;
        }
    }
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(truth); i++)
        count += truth[i] != NULL;
    assert_int_equal(table.count, count);
    table_free(&table);
}

static void each_block_is_abba_or_baab_by_a_fresh_toss(void **state)
{
    (void)state;
    unsigned modified_first = 0, repeats = 0;
    for (uint64_t frame = 4; frame <= 40000; frame += 4) {
        enum gear_arm outer = chance_arm(7, frame);
        assert_int_equal(chance_arm(7, frame + 3), outer);
        assert_int_not_equal(chance_arm(7, frame + 1), outer);
        assert_int_not_equal(chance_arm(7, frame + 2), outer);
        modified_first += outer == GEAR_MODIFIED;
        repeats += outer == chance_arm(7, frame - 4);
    }
    assert_in_range(modified_first, 4800, 5200);
    assert_in_range(repeats, 4800, 5200);
}

/* The probes' time in thousandths of the app's. The clock falls to a quarter half way. */
static int64_t share_of(int64_t frame_ns)
{
    struct probe_plan plan = {.seed = 3};
    for (int64_t frame = 0, now_ns = 0; frame < 20000; frame++) {
        int64_t slowness = frame < 10000 ? 1 : 4;
        struct probe_interval work = {now_ns, frame_ns * slowness}, probe = {0, 100000 * slowness};
        probe_plan_earn(&plan, work);
        probe_plan_earn(&plan, work); /* a second queue's, at the same time */
        now_ns += work.duration_ns;
        if (probe_plan_draws(&plan, true))
            probe_plan_pay(&plan, (struct probe_interval[]){probe, probe});
        assert_true(plan.spent_ns * 50 <= now_ns);
    }
    return 1000 * plan.spent_ns / plan.app_ns;
}

static void probes_stay_under_two_percent_at_every_moment(void **state)
{
    (void)state;
    assert_in_range(share_of(200000), 12, 18);
    assert_in_range(share_of(5000000), 12, 18);
    assert_in_range(share_of(100000000), 0, 1);
}

static void probes_whose_readings_are_late_still_count_against_the_budget(void **state)
{
    (void)state;
    struct probe_plan plan = {.seed = 3};
    probe_plan_earn(&plan, (struct probe_interval){0, 50000000});
    unsigned draws = 0;
    for (int frame = 0; frame < 1000; frame++)
        draws += probe_plan_draws(&plan, true);
    assert_int_equal(draws, 2);
}

static void a_reading_that_overlaps_the_apps_work_is_not_alone(void **state)
{
    (void)state;
    struct probe_plan plan = {0};
    struct probe_interval reading = {100, 50};
    probe_plan_earn(&plan, (struct probe_interval){0, 100});
    assert_false(probe_plan_is_past(&plan, reading));
    probe_plan_earn(&plan, (struct probe_interval){150, 100});
    assert_true(probe_plan_is_past(&plan, reading));
    assert_true(probe_plan_was_alone(&plan, reading));
    assert_false(probe_plan_was_alone(&plan, (struct probe_interval){99, 50}));
    assert_false(probe_plan_was_alone(&plan, (struct probe_interval){101, 50}));
}

static void a_probes_name_holds_the_size_for_that_gpu(void **state)
{
    (void)state;
    char name[PROBE_NAME_BYTES];
    probe_name(PROBE_BANDWIDTH, "Apple A17 Pro GPU", name);
    assert_string_equal(name, "bandwidth probe, 4096 KiB");
    probe_name(PROBE_BANDWIDTH, "Apple M3 Pro", name);
    assert_string_equal(name, "bandwidth probe, 16384 KiB");
    assert_int_equal(probe_memory_kib("Apple M2 Ultra"), 256 << 10);
    assert_int_equal(probe_size(PROBE_BANDWIDTH, "NVIDIA H100 80GB HBM3"), 128 << 10);
    assert_int_equal(probe_size(PROBE_BANDWIDTH, "NVIDIA GeForce RTX 2080 with Max-Q"), 32 << 10);
}

static void a_source_loses_its_mark_and_utf16_is_refused(void **state)
{
    (void)state;
    char *text;
    struct error err;
    assert_true(source_text_clean("\xef\xbb\xbf// \xe9\r\n", 9, &text, &err));
    assert_string_equal(text, "// \xef\xbf\xbd\r\n");
    free(text);
    assert_false(source_text_clean("\xff\xfek\0", 4, &text, &err));
    assert_has(err.message, "as UTF-8");
}

static void sources_are_matched_by_whole_words_and_shared_lines(void **state)
{
    (void)state;
    assert_true(source_text_mentions("blur_x(); blur();", "blur"));
    assert_false(source_text_mentions("blur_x(); unblur();", "blur"));
    assert_int_equal(source_text_likeness("  one\r\nfour\r\n\r\nthree", "one\ntwo\nthree\n"), 8);
    assert_int_equal(source_text_likeness("one", NULL), 0);
}

static pthread_mutex_t contested = PTHREAD_MUTEX_INITIALIZER;

static void pass_the_lock(void)
{
    pthread_mutex_lock(&contested);
    pthread_mutex_unlock(&contested);
}

static void a_deputy_is_awaited_unless_it_needs_a_lock_that_its_caller_holds(void **state)
{
    (void)state;
    static struct deputy unhindered, stuck;
    deputy_start(&unhindered, pass_the_lock);
    deputy_start(&stuck, pass_the_lock);
    assert_true(deputy_run(&unhindered, 600000));
    pthread_mutex_lock(&contested);
    assert_false(deputy_run(&stuck, 10));
    pthread_mutex_unlock(&contested);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_table_agrees_with_an_array_through_puts_and_takes),
        cmocka_unit_test(each_block_is_abba_or_baab_by_a_fresh_toss),
        cmocka_unit_test(probes_stay_under_two_percent_at_every_moment),
        cmocka_unit_test(probes_whose_readings_are_late_still_count_against_the_budget),
        cmocka_unit_test(a_reading_that_overlaps_the_apps_work_is_not_alone),
        cmocka_unit_test(a_probes_name_holds_the_size_for_that_gpu),
        cmocka_unit_test(a_source_loses_its_mark_and_utf16_is_refused),
        cmocka_unit_test(sources_are_matched_by_whole_words_and_shared_lines),
        cmocka_unit_test(a_deputy_is_awaited_unless_it_needs_a_lock_that_its_caller_holds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
