#include "tests/unit/summary/made_run.h"

#include <math.h>

/* A steady pass, a hundred frames a second. */
static struct run steady_run(int64_t seconds, unsigned columns)
{
    struct run run = {0};
    size_t pass = add_series(&run, "lighting", KIND_PASS, ROOT, columns);
    for (int64_t frame = 0; frame < 100 * seconds; frame++)
        add_sample(&run, pass, frame, frame * 10 * MS, 10 * MS);
    return run;
}

static void assert_tiles_the_run(json_t *reply, double frames)
{
    double share = 0, frame = 0, end_ns = 0;
    for (size_t i = 0; i < json_array_size(at(reply, "states")); i++) {
        json_t *stretch = json_array_get(at(reply, "states"), i);
        assert_number(stretch, "first_frame", frame);
        assert_number(stretch, "start_ns", end_ns);
        frame = number_at(stretch, "end_frame");
        end_ns = number_at(stretch, "end_ns");
        share += number_at(stretch, "share");
    }
    assert_true(frame == frames && fabs(share - 1) < 1e-9);
    assert_number(reply, "duration_ns", end_ns);
}

TEST(one_number_gets_its_declared_state)
{
    for (unsigned columns = 0; columns <= TIMED; columns++) {
        struct run run = {0};
        add_sample(&run, add_series(&run, "lighting", KIND_PASS, ROOT, columns), 0, 0, 2700 * US);
        add_reading(&run, 0, STATE_LEVEL, LEVEL_MEDIUM);
        add_reading(&run, 0, STATE_LOCKED, 1);
        add_reading(&run, 0, STATE_THERMAL, THERMAL_NOMINAL);
        json_t *reply = summarise(&run);
        assert_text(reply, "state_source", "locked");
        assert_text(reply, "states.0.label", "medium, locked");
        assert_number(reply, "states.0.share", 1);
        assert_number(reply, "states.0.end_frame", 1);
        assert_null(at(reply, "states.1"));
    }
}

TEST(cuts_fall_exactly_on_the_readings)
{
    struct run run = steady_run(60, TIMED);
    add_reading(&run, -NS_PER_S, STATE_CLOCK_MHZ, 1980);
    add_reading(&run, 12345 * MS, STATE_CLOCK_MHZ, 1410);
    add_reading(&run, 40001 * MS, STATE_THERMAL, THERMAL_SERIOUS);
    run.readings[2].end_ns = 50003 * MS;
    json_t *reply = summarise(&run);
    assert_text(reply, "states.0.label", "1980 MHz");
    assert_text(reply, "states.1.label", "1410 MHz");
    assert_text(reply, "states.1.detail", "clock at 71% speed");
    assert_text(reply, "states.2.label", "1410 MHz, thermal: serious");
    assert_text(reply, "states.3.label", "1410 MHz");
    assert_number(reply, "states.1.start_ns", 12345 * MS);
    assert_number(reply, "states.2.start_ns", 40001 * MS);
    assert_number(reply, "states.3.start_ns", 50003 * MS);
    assert_tiles_the_run(reply, 6000);
}

TEST(unknown_is_a_state_of_its_own)
{
    struct run run = steady_run(30, TIMED);
    add_reading(&run, 10 * NS_PER_S, STATE_CLOCK_MHZ, 1200);
    add_reading(&run, 20 * NS_PER_S, STATE_CLOCK_MHZ, NAN);
    json_t *reply = summarise(&run);
    assert_text(reply, "states.0.label", "unknown");
    assert_text(reply, "states.1.label", "1200 MHz");
    assert_text(reply, "states.2.label", "unknown");
}

TEST(a_jittering_clock_is_one_state_with_the_same_label_in_every_run)
{
    for (uint64_t seed = 0; seed < 20; seed++) {
        struct run run = steady_run(20, TIMED);
        uint64_t random = seed;
        for (int64_t ms = 0; ms < 20000; ms += 100)
            add_reading(&run, ms * MS, STATE_CLOCK_MHZ, 15 * round(113 + 4 * normal(&random)));
        json_t *reply = summarise(&run);
        assert_text(reply, "states.0.label", "about 1700 MHz");
        assert_null(at(reply, "states.1"));
    }
}

TEST(a_flickering_level_gives_a_bounded_number_of_stretches)
{
    struct run run = steady_run(60, TIMED);
    uint64_t seed = 1;
    for (int64_t ms = 0; ms < 60000; ms += 7) {
        add_reading(&run, ms * MS, STATE_LEVEL, floor(3 * uniform(&seed)));
        add_reading(&run, ms * MS, STATE_LOW_POWER, (double)(ms / 1000 % 2));
    }
    json_t *reply = summarise(&run);
    assert_in_range(json_array_size(at(reply, "states")), 2, STATES_MAX_STRETCHES);
    assert_tiles_the_run(reply, 6000);
}

TEST(a_changing_memory_clock_is_another_state)
{
    struct run run = steady_run(10, TIMED);
    add_reading(&run, 0, STATE_CLOCK_MHZ, 1980);
    add_reading(&run, 0, STATE_MEMORY_MHZ, 9501);
    add_reading(&run, 5 * NS_PER_S, STATE_MEMORY_MHZ, 5001);
    json_t *reply = summarise(&run);
    assert_text(reply, "states.0.label", "1980 MHz, memory 9501 MHz");
    assert_text(reply, "states.1.label", "1980 MHz, memory 5001 MHz");
}

TEST(the_second_probe_cuts_where_the_first_sees_nothing)
{
    struct run run = steady_run(10, TIMED);
    size_t bandwidth = add_series(&run, "bandwidth", KIND_PROBE, ROOT, TIMED);
    size_t arithmetic = add_series(&run, "arithmetic", KIND_PROBE, ROOT, TIMED);
    for (int64_t frame = 0; frame < 1000; frame++) {
        add_sample(&run, arithmetic, frame, frame * 10 * MS, 85 * US + frame % 7);
        add_sample(&run, bandwidth, frame, frame * 10 * MS,
                   (frame < 500 ? 60 : 120) * US + frame % 7);
    }
    json_t *reply = summarise(&run);
    assert_text(reply, "states.0.label", "probes near 85.0 µs and 60.0 µs");
    assert_text(reply, "states.1.label", "probes near 85.0 µs and 120 µs");
    assert_text(reply, "states.1.detail", "probe at 50% speed");
    assert_says(reply, "drift", "None of the costliest work");
}

TEST(states_that_samples_cannot_be_placed_in_have_no_frames)
{
    struct run run = steady_run(10, 0);
    add_reading(&run, 0, STATE_LEVEL, LEVEL_MAXIMUM);
    add_reading(&run, 4 * NS_PER_S, STATE_LEVEL, LEVEL_MINIMUM);
    json_t *reply = summarise(&run);
    assert_text(reply, "states.0.label", "maximum");
    assert_text(reply, "states.1.label", "minimum");
    assert_number(reply, "states.1.start_ns", 4 * NS_PER_S);
    assert_unknown(reply, "states.1.first_frame");
}

TEST(work_on_its_own_clock_is_placed_by_its_frames)
{
    struct run run = {0};
    size_t frames = add_series(&run, "frame", KIND_FRAME, ROOT, TIMED);
    size_t pass = add_series(&run, "lighting", KIND_PASS, ROOT, TIMED);
    run.series[pass].flags = SERIES_OWN_CLOCK;
    for (int64_t frame = 1000; frame-- > 0;) {
        add_sample(&run, frames, frame, frame * 10 * MS, 10 * MS);
        add_sample(&run, pass, frame, (frame + 777777) * 10 * MS,
                   (frame < 600 ? 4 : 5) * MS + frame);
    }
    struct states states;
    struct error err;
    assert_true(states_find(&run, &states, &err));
    assert_int_equal(states.count, 2);
    assert_int_equal(states.stretches[1].start_ns, 6 * NS_PER_S);
    assert_int_equal(states.stretches[1].first_frame, 600);
    states_free(&states);
    run_free(&run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_number_gets_its_declared_state),
        cmocka_unit_test(cuts_fall_exactly_on_the_readings),
        cmocka_unit_test(unknown_is_a_state_of_its_own),
        cmocka_unit_test(a_jittering_clock_is_one_state_with_the_same_label_in_every_run),
        cmocka_unit_test(a_flickering_level_gives_a_bounded_number_of_stretches),
        cmocka_unit_test(a_changing_memory_clock_is_another_state),
        cmocka_unit_test(the_second_probe_cuts_where_the_first_sees_nothing),
        cmocka_unit_test(states_that_samples_cannot_be_placed_in_have_no_frames),
        cmocka_unit_test(work_on_its_own_clock_is_placed_by_its_frames),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
