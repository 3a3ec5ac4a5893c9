#include "daemon/service/watchlist.h"
#include "tests/unit/summary/made_run.h"

#define SECONDS(count) ((count)*NS_PER_S)

TEST(a_polled_run_is_summarised_again_once_it_has_rested)
{
    struct watchlist list = {0};
    assert_false(watchlist_serves(&list, 7, SECONDS(1)));
    watchlist_made(&list, 7, SECONDS(1), SECONDS(2));
    assert_true(watchlist_serves(&list, 7, SECONDS(3)));
    assert_int_equal(watchlist_take_due(&list), 0);
    assert_true(watchlist_serves(&list, 7, SECONDS(5)));
    assert_int_equal(watchlist_take_due(&list), 7);
    assert_int_equal(watchlist_take_due(&list), 0);
}

TEST(a_summary_from_long_ago_is_not_shown)
{
    struct watchlist list = {0};
    watchlist_made(&list, 7, SECONDS(1), SECONDS(2));
    assert_false(watchlist_serves(&list, 7, SECONDS(60)));
}

TEST(a_full_list_forgets_the_oldest_run)
{
    struct watchlist list = {0};
    for (int64_t run = 1; run <= WATCHLIST_RUNS + 1; run++)
        watchlist_made(&list, run, 0, run * MS);
    assert_false(watchlist_serves(&list, 1, SECONDS(1)));
    assert_true(watchlist_serves(&list, 2, SECONDS(1)));
    assert_true(watchlist_serves(&list, WATCHLIST_RUNS + 1, SECONDS(1)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_polled_run_is_summarised_again_once_it_has_rested),
        cmocka_unit_test(a_summary_from_long_ago_is_not_shown),
        cmocka_unit_test(a_full_list_forgets_the_oldest_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
