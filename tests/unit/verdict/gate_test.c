#include <string.h>

#include "common/config/config.h"
#include "tests/unit/verdict/trial.h"

#define MS INT64_C(1000000)
#define assert_gate(trial, status) assert_string_equal(text_at(gate_of(trial), "status"), status)

static const json_t *gate_of(const struct trial *trial)
{
    return json_object_get(trial->reply, "gate");
}

static const json_t *first_budget(const struct trial *trial)
{
    return json_array_get(json_object_get(gate_of(trial), "budgets"), 0);
}

/* Single quotes stand for double ones. */
static void judge_by(struct trial *trial, const char *rules)
{
    struct buffer text = {0};
    buffer_print(&text, "{'rules': [%s]}", rules);
    for (char *at = text.bytes; (at = strchr(at, '\''));)
        *at = '"';
    run_set(trial->baseline, FIELD_CONFIG, text.bytes);
    if (trial->candidate_count > 0)
        run_set(trial->candidate, FIELD_CONFIG, text.bytes);
    buffer_free(&text);
    trial_compare(trial);
}

static void add_nest(struct run *run, int64_t own_ns, int64_t debug_ns)
{
    size_t parent = run->series_count;
    run_add_steady(run, "post", KIND_GROUP, own_ns + debug_ns, 1);
    run_add_steady(run, "debug [0]", KIND_PASS, debug_ns, 1)->parent = parent;
    run_add_steady(run, "frame", KIND_FRAME, MS + own_ns + debug_ns, 1);
}

/* "post" does 1 ms of its own work and holds 1 ms of "debug [0]", until the candidate. */
static void nest(struct trial *trial, int64_t own_ns, int64_t debug_ns)
{
    trial_clear(trial);
    trial_twins(trial, 1);
    add_nest(trial->baseline, MS, MS);
    add_nest(trial->candidate, own_ns, debug_ns);
}

static void an_ignored_pass_fails_neither_itself_nor_what_holds_it(void **state)
{
    struct trial *trial = *state;
    nest(trial, MS, 2 * MS);
    judge_by(trial, "");
    assert_gate(trial, "fail");

    judge_by(trial, "{'pass': 'debug [*]', 'ignore': true}");
    assert_gate(trial, "pass");
    assert_verdict(trial->reply, "same");
    assert_verdict(trial_row(trial, "debug [0]"), "slower");
    assert_true(json_is_true(json_object_get(trial_row(trial, "debug [0]"), "ignored")));
    assert_true(json_is_false(json_object_get(trial_row(trial, "post"), "decides")));
    assert_true(mentions(trial->reply, "summary", "debug [0] is 100% slower"));
}

static void a_parent_still_fails_for_its_own_work(void **state)
{
    struct trial *trial = *state;
    const int64_t debug_ns[] = {MS, 2 * MS, MS * 9 / 10};
    for (size_t i = 0; i < COUNT_OF(debug_ns); i++) {
        nest(trial, MS * 13 / 10, debug_ns[i]);
        judge_by(trial, "{'pass': 'debug*', 'ignore': true}");
        assert_gate(trial, "fail");
        assert_verdict(trial_row(trial, "post"), "slower");
        assert_true(json_is_true(json_object_get(trial_row(trial, "post"), "decides")));
    }
}

static void a_new_pass_fails_by_the_total_unless_it_is_ignored(void **state)
{
    struct trial *trial = *state;
    nest(trial, MS, 2 * MS);
    run_add_steady(trial->candidate, "bloom", KIND_PASS, MS / 2, 1);
    judge_by(trial, "{'pass': 'debug*', 'ignore': true}");
    assert_gate(trial, "fail");
    judge_by(trial, "{'pass': ['debug*', 'bloom'], 'ignore': true}");
    assert_gate(trial, "pass");
}

static void a_looser_threshold_holds_for_the_parents_too(void **state)
{
    struct trial *trial = *state;
    nest(trial, MS, MS * 115 / 100);
    judge_by(trial, "{'pass': 'post/debug*', 'threshold': '20%'}");
    assert_gate(trial, "pass");
    assert_true(mentions(trial->reply, "summary", "more than its threshold"));
    assert_near(number_at(trial_row(trial, "debug [0]"), "threshold"), 0.2, 1e-6);
    assert_near(number_at(trial_row(trial, "post"), "threshold"), 0.02, 1e-6);
    judge_by(trial, "{'pass': 'debug*', 'threshold': '20%'}, {'pass': '*[0]', 'threshold': 0.1}");
    assert_gate(trial, "fail");
}

static void children_follow_their_parent_unless_a_rule_names_them(void **state)
{
    struct trial *trial = *state;
    nest(trial, MS, 2 * MS);
    judge_by(trial, "{'pass': 'post', 'ignore': true}");
    assert_gate(trial, "pass");
    judge_by(trial, "{'pass': 'debug*', 'ignore': false}, {'pass': 'post', 'ignore': true}");
    assert_gate(trial, "fail");
}

static void ignoring_everything_is_no_pass(void **state)
{
    struct trial *trial = *state;
    nest(trial, MS, MS);
    judge_by(trial, "{'pass': '*', 'ignore': true}");
    assert_gate(trial, "undecided");
    assert_true(mentions(gate_of(trial), "reasons", "Nothing is left to judge"));
}

static void a_rule_is_for_its_own_runs_and_warns_if_it_matches_nothing(void **state)
{
    struct trial *trial = *state;
    nest(trial, MS, 2 * MS);
    judge_by(trial, "{'pass': 'debug*', 'ignore': true, 'benchmark': 'another'},"
                    "{'pass': 'debug', 'ignore': true}, {'pass': 'post', 'threshold': '3%'}");
    assert_gate(trial, "fail");
    assert_false(mentions(trial->reply, "warnings", "Rule 1"));
    assert_true(mentions(trial->reply, "warnings", "Rule 2 of samegear.json"));
    assert_near(number_at(json_object_get(gate_of(trial), "rules"), "applied"), 1, 0);
}

static void a_budget_fails_an_unchanged_pass_by_its_cost_as_run(void **state)
{
    struct trial *trial = *state;
    trial_baseline(trial, (struct script){.probe_share = 1, .core = {0, 0.2, 0}});
    trial_candidate(trial, (struct script){.probe_share = 1, .core = {0.1, 0.1, 0}});
    judge_by(trial, "{'pass': 'pass 0', 'budget': '1.05 ms'}");
    assert_verdict(trial->reply, "same");
    assert_gate(trial, "fail");
    assert_near(number_at(first_budget(trial), "cost_ns"), 1.1e6, 1e3);
    judge_by(trial, "{'total': true, 'budget': '1100us'}");
    assert_gate(trial, "undecided");
    judge_by(trial, "{'total': true, 'budget': '1.11ms'}");
    assert_gate(trial, "pass");
}

static void a_budget_leaves_out_ignored_passes(void **state)
{
    struct trial *trial = *state;
    nest(trial, MS, MS);
    judge_by(trial, "{'total': true, 'budget': '2.5ms'}");
    assert_gate(trial, "fail");
    judge_by(trial, "{'total': true, 'budget': '2.5ms'}, {'pass': 'debug*', 'ignore': true}");
    assert_gate(trial, "pass");
    assert_near(number_at(first_budget(trial), "cost_ns"), 2e6, 1e3);
}

/* The worst case: every true cost is exactly its budget. */
static void noise_seldom_breaks_one_of_many_budgets(void **state)
{
    struct trial *trial = *state;
    const struct script script = {.frames = 200, .passes = 10, .noise = 0.05, .correlation = 0.3};
    int failed = 0;
    for (int i = 0; i < 100; i++) {
        trial_baseline(trial, (struct script){.frames = 1});
        trial_candidate(trial, script);
        judge_by(trial, "{'pass': 'pass*', 'budget': '1ms'}");
        failed += strcmp(text_at(first_budget(trial), "status"), "fail") == 0;
        trial_clear(trial);
    }
    assert_in_range(failed, 0, 5);
}

static void a_noisy_ignored_pass_raises_no_alarm(void **state)
{
    struct trial *trial = *state;
    struct script script = {.frames = 300, .passes = 3, .noise = 0.01, .probe_share = 1};
    for (int i = 0; i < 30; i++) {
        script.change = 0;
        trial_baseline(trial, script);
        script.change = dice_uniform(&trial->dice, -0.5, 1);
        trial_candidate(trial, script);
        judge_by(trial, "{'pass': 'pass 0', 'ignore': true}");
        assert_gate(trial, "pass");
        trial_clear(trial);
    }
}

static void a_config_that_cannot_be_read_is_an_error(void **state)
{
    struct trial *trial = *state;
    trial_twins(trial, 1);
    judge_by(trial, "{'later': 1}");
    assert_gate(trial, "error");
    assert_true(mentions(gate_of(trial), "reasons", "cannot be read: rule 1"));
}

static void patterns_match_a_name_or_the_end_of_a_path(void **state)
{
    (void)state;
    const char *const names[] = {"main", "shadows", "sun/near"};
    static const struct {
        const char *pattern;
        bool matches;
    } CASES[] = {{"sun/near", true},  {"*near", true},          {"s*n*r", true},
                 {"shadows/*", true}, {"main/*/sun*", true},    {"sun", false},
                 {"main/*", false},   {"x/main/*/sun*", false}, {"Sun*", false}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        json_t *pattern = json_string(CASES[i].pattern);
        assert_int_equal(rule_names_series(&(struct rule){.pass = pattern}, names, 3),
                         CASES[i].matches);
        json_decref(pattern);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TRIAL_TEST(an_ignored_pass_fails_neither_itself_nor_what_holds_it),
        TRIAL_TEST(a_parent_still_fails_for_its_own_work),
        TRIAL_TEST(a_new_pass_fails_by_the_total_unless_it_is_ignored),
        TRIAL_TEST(a_looser_threshold_holds_for_the_parents_too),
        TRIAL_TEST(children_follow_their_parent_unless_a_rule_names_them),
        TRIAL_TEST(ignoring_everything_is_no_pass),
        TRIAL_TEST(a_rule_is_for_its_own_runs_and_warns_if_it_matches_nothing),
        TRIAL_TEST(a_budget_fails_an_unchanged_pass_by_its_cost_as_run),
        TRIAL_TEST(a_budget_leaves_out_ignored_passes),
        TRIAL_TEST(noise_seldom_breaks_one_of_many_budgets),
        TRIAL_TEST(a_noisy_ignored_pass_raises_no_alarm),
        TRIAL_TEST(a_config_that_cannot_be_read_is_an_error),
        cmocka_unit_test(patterns_match_a_name_or_the_end_of_a_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
