#include <poll.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "daemon/lull.h"

enum {
    QUIET_MS = 2,
    HOUR_MS = 3600000,
};

static void count_call(void *calls)
{
    ++*(atomic_int *)calls;
}

static void each_spell_of_work_gets_one_call(void **state)
{
    (void)state;
    atomic_int calls = 0;
    struct lull *lull = NULL;
    struct error err;
    assert_true(lull_open(&(struct lull_options){QUIET_MS, count_call, &calls}, &lull, &err));
    for (int spells = 0; spells < 3; spells++) {
        poll(NULL, 0, 10 * QUIET_MS);
        assert_int_equal(calls, spells);
        lull_note_work(lull);
        while (calls == spells)
            poll(NULL, 0, 1);
    }
    lull_close(lull);
}

static void closing_neither_waits_for_the_call_nor_makes_it(void **state)
{
    (void)state;
    atomic_int calls = 0;
    struct lull *lull = NULL;
    struct error err;
    assert_true(lull_open(&(struct lull_options){HOUR_MS, count_call, &calls}, &lull, &err));
    lull_note_work(lull);
    poll(NULL, 0, 10);
    lull_close(lull);
    assert_int_equal(calls, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_spell_of_work_gets_one_call),
        cmocka_unit_test(closing_neither_waits_for_the_call_nor_makes_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
