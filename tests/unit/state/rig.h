/* rig: a made-up sysfs in a temporary folder, and a survey of it. */
#ifndef GEAR_TEST_RIG_H
#define GEAR_TEST_RIG_H
#include <math.h>

#include "clients/state/finders.h"
#include "tests/unit/library/saved.h"

struct rig {
    char root[32], amdgpu_names[64];
    struct survey_options options;
    struct survey *survey; /* empty at first */
    struct error err;
};

/* A test whose *state is a struct rig. */
#define RIG_TEST(test) cmocka_unit_test_setup_teardown(test, rig_set_up, rig_tear_down)
int rig_set_up(void **state);
int rig_tear_down(void **state);

/* Writes a line to a file under the root, and makes its folders. */
void rig_write(struct rig *rig, const char *path, const char *line);

void rig_empty_survey(struct rig *rig);

/* The id of the sampler that survey_pick gives, or "none" with the reason in rig->err. */
const char *rig_pick(struct rig *rig, const char *chosen, const char *reported);

#define assert_value(reading, field, expected)                                                     \
    assert_true(fabs((reading).values[field] - (expected)) < 1e-6)
#define assert_unknown(reading, field) assert_true(isnan((reading).values[field]))

#endif
