/* How the rows make up the verdict on the whole, and what is said of it. */
#include <math.h>

#include "common/samples.h"
#include "tests/unit/verdict/trial.h"

static json_t *total_of(const struct trial *trial)
{
    return json_object_get(trial->reply, "total");
}

static void lost_readings_are_no_saving(void **state)
{
    struct trial *trial = *state;
    for (size_t kept = 0; kept < 2; kept++) {
        trial_twins(trial, 2);
        for (size_t i = kept; i < 600; i++)
            trial->candidate->series->samples.durations_ns[i] = DURATION_LOST;
        trial_compare(trial);
        assert_verdict(total_of(trial), "inconclusive");
        assert_true(isnan(number_at(total_of(trial), "change")));
        assert_verdict(trial->reply, "inconclusive");
        assert_true(mentions(trial->reply, "summary", "pass 0"));
        assert_true(mentions(trial->reply, "advice", "were lost"));
        trial_clear(trial);
    }
}

static void a_pass_that_both_sides_lost_is_not_cleared_unless_its_parent_was_timed(void **state)
{
    struct trial *trial = *state;
    trial_twins(trial, 1);
    struct series *a = run_add_steady(trial->baseline, "draw", KIND_DRAW, DURATION_LOST, 1);
    struct series *b = run_add_steady(trial->candidate, "draw", KIND_DRAW, DURATION_LOST, 1);
    trial_compare(trial);
    assert_verdict(trial->reply, "inconclusive");

    a->parent = b->parent = 0;
    trial_compare(trial);
    assert_verdict(trial->reply, "same");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TRIAL_TEST(lost_readings_are_no_saving),
        TRIAL_TEST(a_pass_that_both_sides_lost_is_not_cleared_unless_its_parent_was_timed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
