/* Real runs from an H100 whose load, and so whose clock, is known from each file's name. */
#include "tests/unit/summary/made_run.h"

#include <math.h>
#include <stdlib.h>
#include <zlib.h>

enum {
    TAR_BLOCK = 512,
    TAR_SIZE_FIELD = 124,
    OPENING_FRAMES = 30, /* every recording opens at full clock */
};

enum evidence {
    WITH_PROBE,
    WITH_CLOCK,
    WITH_NEITHER,
    WITH_PROBE_AND_CAMERA,
};

static void add_frame(struct run *run, const char *line, enum evidence evidence, uint64_t *seed)
{
    int64_t cells[9];
    for (size_t i = 0; i < COUNT_OF(cells); i++, line = strchr(line, ',') + 1)
        cells[i] = strtoll(line, NULL, 10);
    int64_t frame = cells[0], start_ns = cells[1];
    if (frame < OPENING_FRAMES)
        return;
    double place = (double)start_ns / 5e6;
    double camera =
        evidence == WITH_PROBE_AND_CAMERA ? 0.3 * sin(place / 47) + 0.1 * sin(place / 9) : 0;
    for (size_t pass = 0; pass < 4; start_ns += cells[3 + pass++])
        add_sample(run, pass, frame, start_ns, (int64_t)((double)cells[3 + pass] * (1 + camera)));
    if (evidence == WITH_CLOCK)
        add_reading(run, cells[1], STATE_CLOCK_MHZ, (double)cells[8]);
    else if (evidence != WITH_NEITHER && uniform(seed) < 0.25)
        add_sample(run, 4, frame, start_ns, cells[7]);
}

static json_t *summarise_table(const char *table, enum evidence evidence)
{
    static const char *const NAMES[] = {"lighting", "blur", "ssao", "tonemap", "probe"};
    struct run run = {0};
    uint64_t seed = strlen(table);
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        add_series(&run, NAMES[i], i < 4 ? KIND_PASS : KIND_PROBE, ROOT, TIMED);
    for (const char *line = table; (line = strchr(line, '\n')) && *++line;)
        add_frame(&run, line, evidence, &seed);
    return summarise(&run);
}

/* Checks every run whose name holds `load`. */
static void each_run(const char *load, enum evidence evidence,
                     void (*check)(json_t *, enum evidence))
{
    gzFile archive = gzopen("tests/data/h100.tar.gz", "rb");
    char header[TAR_BLOCK];
    int checked = 0;
    assert_non_null(archive);
    while (gzread(archive, header, TAR_BLOCK) == TAR_BLOCK && header[0]) {
        size_t size = strtoul(header + TAR_SIZE_FIELD, NULL, 8);
        size_t padded = (size + TAR_BLOCK - 1) / TAR_BLOCK * TAR_BLOCK;
        char *table = calloc(padded + 1, 1);
        assert_int_equal(gzread(archive, table, (unsigned)padded), padded);
        if (strstr(header, load) && strstr(header, ".csv")) {
            check(summarise_table(table, evidence), evidence);
            checked++;
        }
        free(table);
    }
    gzclose(archive);
    assert_true(checked >= 10);
}

static size_t stretch_count(json_t *reply)
{
    return json_array_size(at(reply, "states"));
}

static void check_cool(json_t *reply, enum evidence evidence)
{
    static const char *const LABELS[] = {"probe near 85.0 µs", "1980 MHz", "unknown",
                                         "probe near 85.0 µs"};
    assert_no_finding(reply, "drift");
    assert_int_equal(stretch_count(reply), 1);
    assert_text(reply, "states.0.label", LABELS[evidence]);
}

static void check_steady(json_t *reply, enum evidence evidence)
{
    assert_no_finding(reply, "drift");
    assert_in_range(stretch_count(reply), 1, evidence == WITH_CLOCK ? 3 : 1);
}

static void check_moved(json_t *reply, enum evidence evidence)
{
    assert_says(reply, "drift", "lighting");
    assert_text(finding(reply, "drift"), "cause", evidence == WITH_NEITHER ? "unknown" : "device");
    assert_in_range(stretch_count(reply), 2, 3);
}

static void check_ramp(json_t *reply, enum evidence evidence)
{
    check_moved(reply, evidence);
    assert_text(finding(reply, "drift"), "shape", "step");
    assert_near(finding(reply, "drift"), "change", 0.19, 0.05);
}

static void check_settle(json_t *reply, enum evidence evidence)
{
    check_moved(reply, evidence);
    assert_text(finding(reply, "drift"), "shape", "step");
    assert_near(finding(reply, "drift"), "change", -0.15, 0.05);
}

TEST(a_cool_gpu_has_one_state_with_one_label)
{
    for (enum evidence evidence = WITH_PROBE; evidence <= WITH_PROBE_AND_CAMERA; evidence++)
        each_run("_cool_", evidence, check_cool);
}

TEST(a_steady_power_cap_is_no_drift)
{
    for (enum evidence evidence = WITH_PROBE; evidence <= WITH_PROBE_AND_CAMERA; evidence++) {
        each_run("_warm_", evidence, check_steady);
        each_run("_hot_", evidence, check_steady);
    }
}

TEST(a_change_of_load_is_found_with_any_evidence)
{
    for (enum evidence evidence = WITH_PROBE; evidence <= WITH_NEITHER; evidence++) {
        each_run("_ramp_", evidence, check_ramp);
        each_run("_settle_", evidence, check_settle);
        each_run("_swing_", evidence, check_moved);
    }
}

static void check_both(json_t *reply, enum evidence evidence)
{
    (void)evidence;
    assert_says(reply, "drift", "its work changes too");
}

TEST(a_moving_camera_is_not_put_down_to_a_change_of_load)
{
    each_run("_ramp_", WITH_PROBE_AND_CAMERA, check_both);
    each_run("_settle_", WITH_PROBE_AND_CAMERA, check_both);
    each_run("_swing_", WITH_PROBE_AND_CAMERA, check_both);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cool_gpu_has_one_state_with_one_label),
        cmocka_unit_test(a_steady_power_cap_is_no_drift),
        cmocka_unit_test(a_change_of_load_is_found_with_any_evidence),
        cmocka_unit_test(a_moving_camera_is_not_put_down_to_a_change_of_load),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
