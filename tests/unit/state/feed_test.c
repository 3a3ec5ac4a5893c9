#include "clients/state/feed.h"

#include <poll.h>
#include <stdatomic.h>

#include "clients/state/sieve.h"
#include "common/units.h"
#include "tests/unit/state/rig.h"

struct step {
    int ms;
    double value; /* a clock of 0 is gated */
};

struct script {
    enum state_field field;
    const struct step *step;
};

static void read_script(void *context, struct sampler_reading *reading)
{
    const struct script *script = context;
    reading->values[script->field] = script->step->value;
}

/* `expected` lists what is kept, as "MS:VALUE ". The steps end with a negative time. */
static void assert_sieved(enum state_field field, bool averages, const struct step *steps,
                          const char *expected)
{
    struct script script = {field, steps};
    struct sampler sampler = {.averages = averages, .read = read_script, .context = &script};
    struct sieve sieve = sieve_for(&sampler);
    struct buffer kept = {0};
    for (; script.step->ms >= 0; script.step++) {
        struct reading changes[SIEVE_MOST_CHANGES];
        struct sampler_reading reading = sampler_read(&sampler);
        size_t count = sieve_pass(&sieve, &reading, script.step->ms * NS_PER_MS, changes);
        for (size_t i = 0; i < count; i++)
            buffer_print(&kept, "%d:%g ", (int)(changes[i].start_ns / NS_PER_MS), changes[i].value);
    }
    assert_string_equal(buffer_text(&kept), expected);
    buffer_free(&kept);
}

#define STEPS(...) ((const struct step[]){__VA_ARGS__, {-1, 0}})

static void small_changes_are_dropped_until_they_add_up(void **state)
{
    (void)state;
    assert_sieved(STATE_CLOCK_MHZ, false,
                  STEPS({0, 1980}, {25, 1980}, {50, 1965}, {75, 1963}, {100, 1961}, {125, 1961}),
                  "0:1980 50:1965 100:1961 ");
    assert_sieved(STATE_POWER_W, false,
                  STEPS({0, 100}, {25, 600}, {250, 690}, {500, 700}, {750, 695}), "0:100 250:690 ");
}

static void a_failed_reading_ends_the_value_before_it(void **state)
{
    (void)state;
    assert_sieved(STATE_CLOCK_MHZ, false,
                  STEPS({0, NAN}, {25, 900}, {50, NAN}, {75, NAN}, {100, 900}),
                  "25:900 50:nan 100:900 ");
}

static void a_clock_holds_between_frames_but_not_through_idleness(void **state)
{
    (void)state;
    assert_sieved(STATE_CLOCK_MHZ, false,
                  STEPS({0, 0}, {25, 900}, {50, 0}, {75, 0}, {100, 900}, {125, 0}, {400, 0},
                        {700, 0}, {725, 0}, {750, 900}),
                  "25:900 125:nan 750:900 ");
}

static void the_time_between_distant_readings_is_unknown(void **state)
{
    (void)state;
    assert_sieved(STATE_CLOCK_MHZ, false, STEPS({0, 900}, {25, 900}, {9000, 900}),
                  "0:900 25:nan 9000:900 ");
}

static void an_average_starts_at_the_reading_before_and_spans_no_gap(void **state)
{
    (void)state;
    assert_sieved(STATE_CLOCK_MHZ, true,
                  STEPS({0, 338}, {100, 900}, {200, 1200}, {9000, 700}, {9100, 1200}),
                  "0:900 100:1200 200:nan 9000:1200 ");
}

/* Slows down at the third reading. */
static void read_slowing(void *context, struct sampler_reading *reading)
{
    reading->values[STATE_CLOCK_MHZ] = atomic_fetch_add((atomic_int *)context, 1) < 2 ? 1980 : 1410;
}

static void a_feed_records_the_changes_in_its_run(void **state)
{
    struct saved *saved = *state;
    atomic_int reads = 0;
    struct sampler sampler = {.period_ms = 1, .read = read_slowing, .context = &reads};
    struct gear_run *run = saved_open(saved, (struct gear_options){.clock = gear_now});
    struct feed *feed = NULL;
    struct error err;
    assert_true(feed_start(&sampler, run, NULL, &feed, &err));
    while (atomic_load(&reads) < 20)
        poll(NULL, 0, 1);
    feed_stop(feed);
    saved_close(saved, run);

    /* A stall of the machine adds an unknown stretch, and then the same value again. */
    const struct reading *first = saved->readings, *last = first + saved->reading_count - 1;
    assert_true(saved->reading_count >= 2 && first->value == 1980 && last->value == 1410);
    assert_true(last->start_ns > first->start_ns);
    for (const struct reading *one = first; one < last; one++)
        assert_true(one[0].value != one[1].value);
}

static void stopping_does_not_wait_for_the_period(void **state)
{
    (void)state;
    atomic_int reads = 0;
    struct sampler sampler = {.period_ms = INT32_MAX, .read = read_slowing, .context = &reads};
    struct feed *feed = NULL;
    struct error err;
    assert_true(feed_start(&sampler, NULL, NULL, &feed, &err));
    feed_stop(feed);
    assert_int_equal(atomic_load(&reads), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_changes_are_dropped_until_they_add_up),
        cmocka_unit_test(a_failed_reading_ends_the_value_before_it),
        cmocka_unit_test(a_clock_holds_between_frames_but_not_through_idleness),
        cmocka_unit_test(the_time_between_distant_readings_is_unknown),
        cmocka_unit_test(an_average_starts_at_the_reading_before_and_spans_no_gap),
        SAVED_TEST(a_feed_records_the_changes_in_its_run),
        cmocka_unit_test(stopping_does_not_wait_for_the_period),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
