#include "tests/unit/state/rig.h"

#define CARD0 "class/drm/card0/"
#define CARD1 "class/drm/card1/"
#define HWMON CARD1 "device/hwmon/hwmon4/"
#define XE_FREQ CARD0 "device/tile0/gt0/freq0/"

static void add_i915(struct rig *rig)
{
    rig_write(rig, CARD0 "device/uevent", "DRIVER=i915\nPCI_ID=8086:9A49");
    rig_write(rig, CARD0 "gt_act_freq_mhz", "1300");
}

static void add_amdgpu(struct rig *rig)
{
    rig_write(rig, "amdgpu.ids", "73BF,\tC0,\tAMD Other\n73BF,\tC1,\tAMD Radeon RX 6800 XT");
    rig_write(rig, CARD1 "device/uevent",
              "DRIVER=amdgpu\nPCI_ID=1002:73BF\nPCI_SLOT_NAME=0000:03:00.0");
    rig_write(rig, CARD1 "device/revision", "0xc1");
    rig_write(rig, HWMON "freq1_input", "2250000000");
    rig_write(rig, HWMON "freq2_input", "1000000000");
    rig_write(rig, HWMON "temp1_input", "61000");
    rig_write(rig, HWMON "power1_input", "187500000");
}

static const struct sampler *only_sampler(struct rig *rig)
{
    rig_empty_survey(rig);
    sysfs_find(rig->survey, &rig->options);
    assert_int_equal(rig->survey->sampler_count, 1);
    return &rig->survey->samplers[0];
}

static void amdgpu_is_read_in_our_units(void **state)
{
    add_amdgpu(*state);
    const struct sampler *sampler = only_sampler(*state);
    struct sampler_reading reading = sampler_read(sampler);
    assert_string_equal(sampler->gpu, "AMD Radeon RX 6800 XT");
    assert_value(reading, STATE_CLOCK_MHZ, 2250);
    assert_value(reading, STATE_MEMORY_MHZ, 1000);
    assert_value(reading, STATE_TEMPERATURE_C, 61);
    assert_value(reading, STATE_POWER_W, 187.5);
    assert_unknown(reading, STATE_THROTTLE);
    assert_false(sampler->fields & SAMPLER_FIELD(STATE_THROTTLE));
}

static void a_failed_reading_is_unknown_and_costs_only_itself(void **state)
{
    static const char *const FAULTS[] = {"", "0", "N/A", "12 MHz", "-5", "99999999999999999999"};
    add_amdgpu(*state);
    const struct sampler *sampler = only_sampler(*state);
    for (size_t i = 0; i < COUNT_OF(FAULTS); i++) {
        rig_write(*state, HWMON "freq1_input", FAULTS[i]);
        rig_write(*state, HWMON "power1_input", FAULTS[i]);
        struct sampler_reading reading = sampler_read(sampler);
        assert_unknown(reading, STATE_CLOCK_MHZ);
        assert_unknown(reading, STATE_POWER_W);
        assert_value(reading, STATE_TEMPERATURE_C, 61);
    }
}

static void a_sleeping_gpu_is_left_alone_until_it_wakes(void **state)
{
    add_amdgpu(*state);
    rig_write(*state, CARD1 "device/power/runtime_status", "suspended");
    const struct sampler *sampler = only_sampler(*state);
    assert_true(sampler_read(sampler).clock_gated);
    assert_unknown(sampler_read(sampler), STATE_TEMPERATURE_C);
    rig_write(*state, CARD1 "device/power/runtime_status", "active");
    assert_value(sampler_read(sampler), STATE_CLOCK_MHZ, 2250);
    rig_write(*state, HWMON "freq1_input", "6000000"); /* deep sleep */
    assert_unknown(sampler_read(sampler), STATE_CLOCK_MHZ);
}

static void i915_prefers_the_clock_of_the_gt_that_renders(void **state)
{
    add_i915(*state);
    assert_value(sampler_read(only_sampler(*state)), STATE_CLOCK_MHZ, 1300);
    rig_write(*state, CARD0 "gt/gt0/rps_act_freq_mhz", "900");
    rig_write(*state, CARD0 "gt/gt0/throttle_reason_status", "1");
    rig_write(*state, CARD0 "gt/gt0/throttle_reason_pl1", "1");
    const struct sampler *sampler = only_sampler(*state);
    assert_value(sampler_read(sampler), STATE_CLOCK_MHZ, 900);
    assert_value(sampler_read(sampler), STATE_THROTTLE, THROTTLE_POWER);

    rig_write(*state, CARD0 "gt/gt0/rps_act_freq_mhz", "0");
    assert_true(sampler_read(sampler).clock_gated);
    assert_unknown(sampler_read(sampler), STATE_CLOCK_MHZ);
}

static void xe_says_why_it_is_throttled(void **state)
{
    rig_write(*state, CARD0 "device/uevent", "DRIVER=xe\nPCI_ID=8086:E20B");
    rig_write(*state, CARD0 "device/hwmon/hwmon2/temp2_input", "55000");
    rig_write(*state, XE_FREQ "act_freq", "2850");
    rig_write(*state, XE_FREQ "throttle/status", "0");
    const struct sampler *sampler = only_sampler(*state);
    assert_value(sampler_read(sampler), STATE_CLOCK_MHZ, 2850);
    assert_value(sampler_read(sampler), STATE_TEMPERATURE_C, 55);
    assert_value(sampler_read(sampler), STATE_THROTTLE, THROTTLE_NONE);
    rig_write(*state, XE_FREQ "throttle/status", "1");
    assert_value(sampler_read(sampler), STATE_THROTTLE, THROTTLE_OTHER);
    rig_write(*state, XE_FREQ "throttle/reason_thermal", "1");
    assert_value(sampler_read(sampler), STATE_THROTTLE, THROTTLE_THERMAL);
}

static void of_the_devfreq_devices_only_the_gpu_is_read(void **state)
{
    rig_write(*state, "class/devfreq/dmc/cur_freq", "2112000000");
    rig_write(*state, "class/devfreq/soc:qcom,gpubw/cur_freq", "7216");
    rig_write(*state, "class/devfreq/fb000000.gpu/cur_freq", "800000000");
    rig_write(*state, "class/devfreq/fb000000.gpu/device/uevent", "DRIVER=panthor");
    rig_write(*state, CARD0 "device/uevent", "DRIVER=panthor");
    rig_write(*state, CARD0 "device/drm/renderD128/dev", "226:128");
    assert_value(sampler_read(only_sampler(*state)), STATE_CLOCK_MHZ, 800);
    assert_string_equal(rig_pick(*state, NULL, NULL), "fb000000.gpu");
    assert_string_equal(rig_pick(*state, NULL, "Mali-G610 (Panfrost)"), "fb000000.gpu");
}

static void of_two_gpus_one_is_picked_only_by_a_clue(void **state)
{
    struct rig *rig = *state;
    add_i915(rig);
    add_amdgpu(rig);
    sysfs_find(rig->survey, &rig->options);
    assert_string_equal(rig_pick(rig, NULL, NULL), "none");
    assert_has(rig->err.message, "any of 2 GPUs");
    assert_has(rig->err.message, "card0 (Intel GPU 8086:9A49), card1 (AMD Radeon RX 6800 XT)");

    assert_string_equal(rig_pick(rig, NULL, "AMD Radeon RX 6800 XT (RADV NAVI21)"), "card1");
    assert_string_equal(rig_pick(rig, NULL, "Intel(R) Xe Graphics (TGL GT2)"), "card0");
    assert_string_equal(rig_pick(rig, NULL, "my laptop"), "none");
    assert_string_equal(rig_pick(rig, "card0", "AMD Radeon RX 6800 XT"), "card0");
    assert_string_equal(rig_pick(rig, "0000:03:00.0", NULL), "card1");
    assert_string_equal(rig_pick(rig, "radeon", NULL), "card1");
    assert_string_equal(rig_pick(rig, "card7", NULL), "none");
    assert_has(rig->err.message, "\"card7\" fits no GPU");
}

static void the_only_gpu_is_not_taken_for_another(void **state)
{
    add_i915(*state);
    only_sampler(*state);
    assert_string_equal(rig_pick(*state, NULL, "my laptop"), "card0");
    assert_string_equal(rig_pick(*state, NULL, "llvmpipe (LLVM 15.0.6, 256 bits)"), "none");
    assert_string_equal(rig_pick(*state, NULL, "NVIDIA GeForce RTX 4070"), "none");
}

static void a_gpu_that_cannot_be_read_still_counts_but_a_console_does_not(void **state)
{
    struct rig *rig = *state;
    add_i915(rig);
    rig_write(rig, CARD1 "device/uevent", "DRIVER=ast\nPCI_ID=1A03:2000");
    only_sampler(rig);
    assert_string_equal(rig_pick(rig, NULL, NULL), "card0");

    rig_write(rig, CARD1 "device/uevent", "DRIVER=nouveau\nPCI_ID=10DE:2786");
    rig_write(rig, CARD1 "device/drm/renderD129/dev", "226:129");
    only_sampler(rig);
    assert_string_equal(rig_pick(rig, NULL, NULL), "none");
    assert_string_equal(rig_pick(rig, NULL, "NVIDIA GeForce RTX 4070 (NVK AD104)"), "none");
    assert_has(rig->err.message, "the nouveau driver shows no clock");
}

static void a_machine_without_gpus_is_no_error_of_the_user(void **state)
{
    struct rig *rig = *state;
    sysfs_find(rig->survey, &rig->options);
    assert_has(rig->survey->absences[0].reason, rig->root);
    assert_string_equal(rig_pick(rig, NULL, NULL), "none");
    assert_int_equal(rig->err.kind, ERROR_NOT_FOUND);
    assert_string_equal(rig_pick(rig, "card0", NULL), "none");
    assert_int_equal(rig->err.kind, ERROR_INPUT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(amdgpu_is_read_in_our_units),
        RIG_TEST(a_failed_reading_is_unknown_and_costs_only_itself),
        RIG_TEST(a_sleeping_gpu_is_left_alone_until_it_wakes),
        RIG_TEST(i915_prefers_the_clock_of_the_gt_that_renders),
        RIG_TEST(xe_says_why_it_is_throttled),
        RIG_TEST(of_the_devfreq_devices_only_the_gpu_is_read),
        RIG_TEST(of_two_gpus_one_is_picked_only_by_a_clue),
        RIG_TEST(the_only_gpu_is_not_taken_for_another),
        RIG_TEST(a_gpu_that_cannot_be_read_still_counts_but_a_console_does_not),
        RIG_TEST(a_machine_without_gpus_is_no_error_of_the_user),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
