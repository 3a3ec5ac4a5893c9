#include <dlfcn.h>

#include "common/units.h"
#include "tests/unit/state/fake_mac.h"
#include "tests/unit/state/rig.h"

/* P10 is faster than P11, and the chip has fewer states than the channel. */
static void boot(uint32_t per_mhz)
{
    static const uint32_t MHZ[] = {0, 338, 618, 796, 924, 952, 1056, 1062, 1182, 1182, 1312, 1242};
    fake_mac = (struct fake_mac){.table_count = COUNT_OF(MHZ), .energy_unit = "nJ"};
    fake_mac.counters.residency[1] = 5000000; /* before the survey */
    for (size_t i = 0; i < COUNT_OF(MHZ); i++)
        fake_mac.table[i][0] = MHZ[i] * per_mhz;
}

static const struct sampler *find(struct rig *rig)
{
    ioreport_find(rig->survey, &FAKE_MAC_SYSTEM, "Apple M4 Max");
    return rig->survey->samplers;
}

static struct sampler_reading read_after(const struct sampler *sampler, struct fake_counters spent)
{
    for (int i = 0; i < FAKE_STATES; i++)
        fake_mac.counters.residency[i] += spent.residency[i];
    fake_mac.counters.energy += spent.energy;
    fake_mac.now_ns += 100 * NS_PER_MS;
    return sampler_read(sampler);
}

static const struct fake_counters MIXED = {{[0] = 6000, [10] = 300, [11] = 100}, 1250000000};
#define MIXED_MHZ ((3 * 1312 + 1242) / 4.0)

static void the_clock_is_the_mean_over_the_time_at_work(void **state)
{
    boot(1000000);
    struct sampler_reading reading = read_after(find(*state), MIXED);
    assert_value(reading, STATE_CLOCK_MHZ, MIXED_MHZ);
    assert_value(reading, STATE_POWER_W, 12.5);
    assert_string_equal(rig_pick(*state, NULL, "Apple M4 Max"), "ioreport");
    rig_empty_survey(*state);
    assert_int_equal(fake_mac.objects, 0);
}

static void other_units_give_the_same_readings(void **state)
{
    boot(1000);
    fake_mac.energy_unit = "mJ";
    struct sampler_reading reading = read_after(find(*state), (struct fake_counters){{0, 9}, 1250});
    assert_value(reading, STATE_CLOCK_MHZ, 338);
    assert_value(reading, STATE_POWER_W, 12.5);
}

static void time_that_cannot_be_accounted_for_is_unknown(void **state)
{
    boot(1000000);
    const struct sampler *sampler = find(*state);
    struct sampler_reading off = read_after(sampler, (struct fake_counters){{6400}, 0});
    assert_true(off.clock_gated);
    assert_unknown(off, STATE_CLOCK_MHZ);
    assert_unknown(off, STATE_POWER_W);

    static const struct fake_counters ODD[] = {
        {{0}, 0}, {{[1] = 900, [14] = 1}, 0}, {{[1] = -900, [2] = 5}, 0}};
    for (size_t i = 0; i < COUNT_OF(ODD); i++) {
        struct sampler_reading reading = read_after(sampler, ODD[i]);
        assert_unknown(reading, STATE_CLOCK_MHZ);
        assert_false(reading.clock_gated);
    }
}

static void no_reading_spans_a_failed_sample(void **state)
{
    boot(1000000);
    const struct sampler *sampler = find(*state);
    fake_mac.fails_to_sample = true;
    assert_unknown(read_after(sampler, MIXED), STATE_CLOCK_MHZ);
    fake_mac.fails_to_sample = false;
    assert_unknown(read_after(sampler, MIXED), STATE_CLOCK_MHZ);
    assert_value(read_after(sampler, MIXED), STATE_CLOCK_MHZ, MIXED_MHZ);
}

static void without_a_usable_table_only_power_is_read(void **state)
{
    for (int fault = 0; fault < 3; fault++) {
        boot(fault == 0 ? 1 : 1000000);
        fake_mac.table_count *= fault != 1;
        fake_mac.table[0][0] = fault == 2 ? 338000000 : 0;
        const struct sampler *sampler = find(*state);
        assert_int_equal(sampler->fields, SAMPLER_FIELD(STATE_POWER_W));
        assert_has(sampler->caveat, "table of frequencies");
        assert_unknown(read_after(sampler, MIXED), STATE_CLOCK_MHZ);
        assert_value(read_after(sampler, MIXED), STATE_POWER_W, 12.5);
        rig_empty_survey(*state);
        assert_int_equal(fake_mac.objects, 0);
    }
}

static void a_mac_without_the_channel_says_so(void **state)
{
    struct rig *rig = *state;
    fake_mac = (struct fake_mac){.has_no_channels = true};
    find(rig);
    assert_int_equal(rig->survey->sampler_count, 0);
    assert_has(rig->survey->absences[0].reason, "Intel Mac");
    assert_int_equal(fake_mac.objects, 0);
}

/* GCC's runtime loses a few names whenever a class is made. */
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void)
{
    return "leak:libobjc.so\n";
}

static void *itself(void *receiver)
{
    return receiver;
}

static long serious(void)
{
    return THERMAL_SERIOUS;
}

static signed char yes(void)
{
    return 1;
}

/* NSProcessInfo is made here on GCC's runtime, first as macOS 11 has it. */
static void thermal_state_and_low_power_mode_come_from_the_process_info(void **state)
{
    struct rig *rig = *state;
    void *runtime = dlopen("libobjc.so.4", RTLD_NOW | RTLD_GLOBAL);
    if (!runtime)
        skip(); /* on a Mac, where the class is the system's */
    void *(*new_class)(void *, const char *, size_t) = dlsym(runtime, "objc_allocateClassPair");
    void (*add)(void *, void *, void *, const char *) = dlsym(runtime, "class_addMethod");
    void (*finish)(void *) = dlsym(runtime, "objc_registerClassPair");
    void *(*selector)(const char *) = dlsym(runtime, "sel_registerName");
    machine_find(rig->survey);
    assert_null(survey_machine(rig->survey));

    void **type = new_class(NULL, "NSProcessInfo", 0);
    add(*type, selector("processInfo"), itself, "@@:");
    add(type, selector("thermalState"), serious, "q@:");
    finish(type);
    machine_find(rig->survey);
    assert_value(sampler_read(survey_machine(rig->survey)), STATE_THERMAL, THERMAL_SERIOUS);
    assert_unknown(sampler_read(survey_machine(rig->survey)), STATE_LOW_POWER);

    add(type, selector("isLowPowerModeEnabled"), yes, "c@:");
    rig_empty_survey(rig);
    machine_find(rig->survey);
    assert_value(sampler_read(survey_machine(rig->survey)), STATE_LOW_POWER, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(the_clock_is_the_mean_over_the_time_at_work),
        RIG_TEST(other_units_give_the_same_readings),
        RIG_TEST(time_that_cannot_be_accounted_for_is_unknown),
        RIG_TEST(no_reading_spans_a_failed_sample),
        RIG_TEST(without_a_usable_table_only_power_is_read),
        RIG_TEST(a_mac_without_the_channel_says_so),
        RIG_TEST(thermal_state_and_low_power_mode_come_from_the_process_info),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
