#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "clients/state/rivals.h"
#include "common/units.h"
#include "tests/unit/state/nvml/fake.h"
#include "tests/unit/state/rig.h"

#define H100 "NVIDIA H100 80GB HBM3"
#define GPU_IS_LOST 15
#define NO_SUCH_PID 5000000 /* past the most that Linux allows */

/* Three GPUs, whose order is not that of the bus. */
static struct fake_nvml *install(struct rig *rig, unsigned count)
{
    rig->options.nvml = getenv("FAKE_NVML");
    struct fake_nvml *fake = dlsym(dlopen(rig->options.nvml, RTLD_NOW), "fake_nvml");
    assert_non_null(fake);
    *fake = (struct fake_nvml){.count = count,
                               .gpus = {{H100, "GPU-aa11", 0x1a, 1980, 2619, 48, 697500, 0x04, 0},
                                        {H100, "GPU-aa22", 0x88, 1410, 2619, 70, 90000, 0, 0},
                                        {H100, "GPU-bb33", 0x3b, 345, 2619, 30, 70000, 0x01, 0}}};
    return fake;
}

static const struct sampler *find(struct rig *rig)
{
    rig_empty_survey(rig);
    nvml_find(rig->survey, &rig->options);
    return rig->survey->samplers;
}

static const char *pick_under(struct rig *rig, const char *visible)
{
    setenv("CUDA_VISIBLE_DEVICES", visible, 1);
    find(rig);
    return rig_pick(rig, NULL, NULL);
}

static void each_gpu_gives_its_own_readings(void **state)
{
    install(*state, 3);
    const struct sampler *samplers = find(*state);
    struct sampler_reading reading = sampler_read(&samplers[0]);
    assert_string_equal(samplers[0].gpu, H100);
    assert_string_equal(samplers[0].address, "0000:1a:00.0");
    assert_value(reading, STATE_CLOCK_MHZ, 1980);
    assert_value(reading, STATE_MEMORY_MHZ, 2619);
    assert_value(reading, STATE_TEMPERATURE_C, 48);
    assert_value(reading, STATE_POWER_W, 697.5);
    assert_value(reading, STATE_THROTTLE, THROTTLE_POWER);
    assert_value(sampler_read(&samplers[2]), STATE_CLOCK_MHZ, 345);
    assert_value(sampler_read(&samplers[2]), STATE_THROTTLE, THROTTLE_NONE);
}

static void what_the_driver_does_not_tell_is_unknown(void **state)
{
    struct fake_nvml *fake = install(*state, 1);
    fake->gpus[0].milliwatts = FAKE_UNSUPPORTED;
    const struct sampler *sampler = find(*state);
    assert_false(sampler->fields & SAMPLER_FIELD(STATE_POWER_W));
    assert_unknown(sampler_read(sampler), STATE_POWER_W);
    fake->gpus[0].status = GPU_IS_LOST;
    assert_unknown(sampler_read(sampler), STATE_TEMPERATURE_C);
    assert_unknown(sampler_read(sampler), STATE_THROTTLE);
}

static void the_library_stays_shut_down_while_the_gpu_sleeps(void **state)
{
    struct fake_nvml *fake = install(*state, 1);
    rig_write(*state, "bus/pci/devices/0000:1a:00.0/power/runtime_status", "suspended");
    const struct sampler *sampler = find(*state);
    assert_true(sampler_read(sampler).clock_gated);
    assert_int_equal(fake->starts, 0);
    rig_write(*state, "bus/pci/devices/0000:1a:00.0/power/runtime_status", "active");
    assert_value(sampler_read(sampler), STATE_CLOCK_MHZ, 1980);
    rig_empty_survey(*state);
    assert_int_equal(fake->starts, 0);
}

static void a_missing_or_broken_driver_is_explained(void **state)
{
    struct rig *rig = *state;
    install(rig, 1)->init_status = 18;
    find(rig);
    assert_has(rig->survey->absences[0].reason, "version mismatch");
    assert_has(rig->survey->absences[0].remedy, "reboot");
    rig->options.nvml = "libno-such-nvml.so";
    find(rig);
    assert_has(rig->survey->absences[0].reason, "libno-such-nvml.so");
    assert_int_equal(rig->survey->sampler_count, 0);
}

static void cuda_visible_devices_picks_among_equal_gpus(void **state)
{
    install(*state, 3);
    assert_string_equal(pick_under(*state, "1"), "nvml:2");
    assert_string_equal(rig_pick(*state, NULL, H100), "nvml:2");
    assert_string_equal(rig_pick(*state, "nvml:0", NULL), "nvml:0");
    assert_string_equal(pick_under(*state, "0,-1,1"), "nvml:0");
    assert_string_equal(pick_under(*state, "GPU-aa2"), "nvml:1");
    static const char *const UNCLEAR[] = {"", "0,1", "7", "GPU-aa", "MIG-1234", "0,MIG-1234"};
    for (size_t i = 0; i < COUNT_OF(UNCLEAR); i++)
        assert_string_equal(pick_under(*state, UNCLEAR[i]), "none");
}

static void a_reported_address_outranks_cuda_visible_devices(void **state)
{
    struct rig *rig = *state;
    install(rig, 3);
    assert_string_equal(pick_under(rig, "1"), "nvml:2");
    const struct sampler *picked;
    struct gpu_clues clues = {.reported = H100, .address = "0000:1A:00.0"};
    assert_true(survey_pick(rig->survey, clues, &picked, &rig->err));
    assert_string_equal(picked->id, "nvml:0");
    clues.chosen = "nvml:1";
    assert_true(survey_pick(rig->survey, clues, &picked, &rig->err));
    assert_string_equal(picked->id, "nvml:1");
}

static void numbers_of_unlike_gpus_count_only_in_the_order_of_the_bus(void **state)
{
    struct fake_nvml *fake = install(*state, 2);
    fake->gpus[0].name = "NVIDIA GeForce RTX 4070";
    fake->gpus[1].name = "NVIDIA GeForce RTX 4070 Ti";
    assert_string_equal(pick_under(*state, "0"), "none");
    setenv("CUDA_DEVICE_ORDER", "PCI_BUS_ID", 1);
    assert_string_equal(pick_under(*state, "0"), "nvml:0");
    assert_string_equal(rig_pick(*state, NULL, "NVIDIA GeForce RTX 4070 Ti/PCIe/SSE2"), "nvml:1");
}

static void a_gpu_that_does_not_open_may_still_be_the_programs(void **state)
{
    install(*state, 2)->gpus[0].status = GPU_IS_LOST;
    assert_string_equal(pick_under(*state, "0"), "none");
}

struct watch {
    struct fake_nvml *fake;
    const struct sampler *sampler;
    struct rivals rivals;
    int64_t now_ns;
    char warning[256];
};

/* We draw, and our parent computes. */
static struct watch watch_parent(struct rig *rig, unsigned percent)
{
    struct watch watch = {.fake = install(rig, 1), .now_ns = 1700000000 * NS_PER_S};
    watch.fake->processes[0] = (struct fake_process){(unsigned)getpid(), true, true, 60};
    watch.fake->processes[1] = (struct fake_process){(unsigned)getppid(), true, false, percent};
    watch.sampler = find(rig);
    sampler_read(watch.sampler);
    return watch;
}

/* Half a second apart. */
static void look(struct watch *watch, int times)
{
    for (int i = 0; i < times; i++) {
        watch->now_ns += 500 * NS_PER_MS;
        watch->fake->unix_us = (unsigned long long)(watch->now_ns / NS_PER_US);
        rivals_look(&watch->rivals, watch->sampler, watch->now_ns);
    }
}

static bool finds_rival(struct watch *watch, int looks)
{
    look(watch, looks);
    bool found = rivals_found(&watch->rivals, watch->warning, sizeof watch->warning);
    rivals_free(&watch->rivals);
    return found;
}

static void need_proc(void)
{
    if (access("/proc/self/status", R_OK) != 0)
        skip(); /* only Linux has NVML */
}

static void a_rival_counts_by_its_share_of_the_whole_run(void **state)
{
    need_proc();
    struct watch watch = watch_parent(*state, 33);
    char pid[32];
    snprintf(pid, sizeof pid, "(pid %d)", (int)getppid());
    assert_true(finds_rival(&watch, 5));
    assert_has(watch.warning, "about 33%");
    assert_has(watch.warning, pid);

    watch.fake->processes[1].percent = 99;
    look(&watch, 1); /* what it did before the run */
    watch.fake->processes[1].percent = 1;
    assert_false(finds_rival(&watch, 4));

    watch.fake->processes[1].percent = 80;
    look(&watch, 2);
    watch.fake->processes[1].pid = 0;
    assert_true(finds_rival(&watch, 7));
    assert_has(watch.warning, "about 10%");
}

static void what_draws_or_descends_from_us_is_no_rival(void **state)
{
    need_proc();
    struct watch watch = watch_parent(*state, 40);
    watch.fake->processes[1].draws = true;
    assert_false(finds_rival(&watch, 3));
    watch.fake->drawing_status = GPU_IS_LOST;
    assert_false(finds_rival(&watch, 3));

    pid_t child = fork();
    if (child == 0)
        _exit(0);
    watch.fake->drawing_status = 0;
    watch.fake->processes[1] = (struct fake_process){(unsigned)child, true, false, 40};
    look(&watch, 2);
    assert_int_equal(waitpid(child, NULL, 0), child);
    assert_false(finds_rival(&watch, 3));
}

static void pids_count_only_once_one_of_ours_is_listed(void **state)
{
    need_proc();
    struct watch watch = watch_parent(*state, 40);
    watch.fake->processes[1].pid = NO_SUCH_PID;
    assert_true(finds_rival(&watch, 3));
    assert_has(watch.warning, "a hidden process");
    watch.fake->processes[0].pid = NO_SUCH_PID + 1;
    assert_false(finds_rival(&watch, 3));
}

static void a_driver_that_lists_no_processes_shows_no_rival(void **state)
{
    struct watch watch = watch_parent(*state, 40);
    struct sampler older = *watch.sampler;
    older.list_users = NULL;
    watch.sampler = &older;
    assert_false(finds_rival(&watch, 3));
}

int main(int argc, char **argv)
{
    (void)argc;
    char library[1024];
    snprintf(library, sizeof library, "%s.so", argv[0]);
    setenv("FAKE_NVML", library, 1);
    const struct CMUnitTest tests[] = {
        RIG_TEST(each_gpu_gives_its_own_readings),
        RIG_TEST(what_the_driver_does_not_tell_is_unknown),
        RIG_TEST(the_library_stays_shut_down_while_the_gpu_sleeps),
        RIG_TEST(a_missing_or_broken_driver_is_explained),
        RIG_TEST(cuda_visible_devices_picks_among_equal_gpus),
        RIG_TEST(a_reported_address_outranks_cuda_visible_devices),
        RIG_TEST(numbers_of_unlike_gpus_count_only_in_the_order_of_the_bus),
        RIG_TEST(a_gpu_that_does_not_open_may_still_be_the_programs),
        RIG_TEST(a_rival_counts_by_its_share_of_the_whole_run),
        RIG_TEST(what_draws_or_descends_from_us_is_no_rival),
        RIG_TEST(pids_count_only_once_one_of_ours_is_listed),
        RIG_TEST(a_driver_that_lists_no_processes_shows_no_rival),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
