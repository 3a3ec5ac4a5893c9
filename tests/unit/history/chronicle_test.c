#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#include "daemon/analysis/history/line.h"
#include "tests/unit/verdict/simulate.h"

/* A history of a made-up GPU. */
struct past {
    struct dice dice;
    struct line_runs runs;
    struct run outline;
    struct chronicle chronicle;
};

static struct entry *add_commits(struct past *past, size_t count, struct script script)
{
    struct entry *entry = NULL;
    script.frames = 120;
    script.noise = 0.01;
    script.offset = 0.001;
    while (count-- > 0) {
        char commit[24];
        snprintf(commit, sizeof commit, "%08zx", past->runs.count);
        entry = ARRAY_PUSH(past->runs.entries, past->runs.count);
        entry->run.head.row = entry->run.head.started_at_ns = (int64_t)past->runs.count;
        entry->run.head.fields[FIELD_COMMIT] = strdup(commit);
        run_free(&past->outline);
        past->outline = simulate(&script, &past->dice);
        assert_true(digest_make(&past->outline, &entry->run.digest, &(struct error){0}));
        assert_true(stays_read(&entry->run.digest, &entry->stays));
    }
    return entry;
}

/* The strand of the pass. */
static const struct strand *follow(struct past *past)
{
    assert_true(chronicle_open(past->runs.entries, past->runs.count, 0, &past->chronicle));
    assert_true(chronicle_follow(&past->chronicle, &past->outline, NAN));
    return &past->chronicle.strands[1];
}

static void past_free(struct past *past)
{
    chronicle_free(&past->chronicle);
    run_free(&past->outline);
    line_runs_free(&past->runs);
}

static struct script steady(double change)
{
    return (struct script){.change = change};
}

static struct script probed(double change, double core, double memory)
{
    return (struct script){.change = change,
                           .core = {core, core, 0},
                           .memory = {memory, memory, 0},
                           .probe_share = 0.5};
}

static void assert_one_step(const struct strand *strand, size_t at, double change)
{
    assert_int_equal(strand->steps.count, 1);
    const struct step *step = strand->steps.items;
    assert_int_equal(step->at, at);
    assert_true(step->interval.low < log1p(change) + 0.002);
    assert_true(step->interval.high > log1p(change) - 0.002);
}

static void no_spike_is_a_step_wherever_it_is(void **state)
{
    (void)state;
    for (size_t at = 0; at < 8; at++) {
        struct past past = {.dice = {at}};
        add_commits(&past, at, steady(0));
        add_commits(&past, 1, steady(at % 2 ? 4 : -0.1));
        add_commits(&past, 7 - at, steady(0));
        const struct strand *strand = follow(&past);
        assert_int_equal(strand->steps.count, 0);
        for (size_t i = 0; i < 8; i++)
            assert_int_equal(strand->points[i].spike, i == at);
        past_free(&past);
    }
}

static void the_second_commit_at_a_new_level_confirms_it(void **state)
{
    (void)state;
    struct past past = {.dice = {1}};
    add_commits(&past, 5, steady(0));
    add_commits(&past, 1, steady(0.5));
    add_commits(&past, 10, steady(0));
    add_commits(&past, 2, steady(0.03));
    assert_one_step(follow(&past), 16, 0.03);
    past_free(&past);
}

static void a_spike_at_a_step_widens_its_range(void **state)
{
    (void)state;
    struct past past = {.dice = {2}};
    add_commits(&past, 10, steady(0));
    add_commits(&past, 1, steady(0.4));
    add_commits(&past, 10, steady(0.05));
    const struct steps *steps = &follow(&past)->steps;
    assert_int_equal(steps->count, 1);
    assert_int_equal(steps->items->from, 9);
    assert_int_equal(steps->items->to, 11);
    past_free(&past);
}

static void small_shifts_move_the_level_and_are_no_steps(void **state)
{
    (void)state;
    struct past past = {.dice = {3}};
    for (int i = 0; i < 5; i++)
        add_commits(&past, 8, steady(0.012 * i));
    const struct strand *strand = follow(&past);
    assert_int_equal(strand->steps.count, 0);
    assert_true(fabs(strand->points[39].level - strand->points[0].level - log(1.048)) < 0.003);
    past_free(&past);
}

static void a_lasting_change_of_state_is_no_step(void **state)
{
    (void)state;
    for (int memory_bound = 0; memory_bound <= 1; memory_bound++) {
        struct past past = {.dice = {4}};
        struct script cool = probed(0, 0, 0), hot = probed(0, 0.2, 0);
        cool.memory_bound = hot.memory_bound = memory_bound;
        add_commits(&past, 10, cool);
        add_commits(&past, 10, hot);
        assert_int_equal(follow(&past)->steps.count, 0);
        past_free(&past);
    }
}

static void a_run_that_crossed_states_tells_a_step_from_the_state_it_came_with(void **state)
{
    (void)state;
    struct past past = {.dice = {5}};
    struct script crossing = probed(0, 0, 0);
    crossing.core = (struct course){0, 0.2, 0.5};
    add_commits(&past, 3, crossing);
    add_commits(&past, 7, probed(0, 0, 0));
    add_commits(&past, 10, probed(-0.06, 0.2, 0));
    assert_one_step(follow(&past), 10, -0.06);
    past_free(&past);
}

static void both_clocks_are_corrected_for(void **state)
{
    (void)state;
    struct past past = {.dice = {6}};
    for (size_t i = 0; i < 60; i++) {
        struct script script = probed(i < 35 ? 0 : 0.03, dice_uniform(&past.dice, 0, 0.3),
                                      dice_uniform(&past.dice, 0, 0.3));
        script.memory_bound = 0.7;
        add_commits(&past, 1, script);
    }
    assert_one_step(follow(&past), 35, 0.03);
    past_free(&past);
}

static void a_circle_of_parents_loses_no_commit(void **state)
{
    (void)state;
    struct past past = {.dice = {7}};
    const char *parents[] = {"00000001", "00000000", "00000002"};
    for (size_t i = 0; i < COUNT_OF(parents); i++)
        add_commits(&past, 1, steady(0))->run.head.fields[FIELD_PARENT_COMMIT] = strdup(parents[i]);
    assert_int_equal(follow(&past)->point_count, COUNT_OF(parents));
    past_free(&past);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_spike_is_a_step_wherever_it_is),
        cmocka_unit_test(the_second_commit_at_a_new_level_confirms_it),
        cmocka_unit_test(a_spike_at_a_step_widens_its_range),
        cmocka_unit_test(small_shifts_move_the_level_and_are_no_steps),
        cmocka_unit_test(a_lasting_change_of_state_is_no_step),
        cmocka_unit_test(a_run_that_crossed_states_tells_a_step_from_the_state_it_came_with),
        cmocka_unit_test(both_clocks_are_corrected_for),
        cmocka_unit_test(a_circle_of_parents_loses_no_commit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
