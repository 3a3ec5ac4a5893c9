/* saved: a run recorded to a temporary file, and what the daemon's own reader finds there. */
#ifndef GEAR_TEST_SAVED_H
#define GEAR_TEST_SAVED_H
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <samegear.h>

#include "common/buffer.h"
#include "common/record.h"

struct saved_sample {
    uint32_t series;
    int64_t frame, start_ns, duration_ns;
    int arm; /* -1 without that column */
};

struct saved {
    char folder[32], endpoint[64];
    const char *path;

    /* Filled by saved_read. */
    struct saved_sample *samples;
    struct reading *readings;
    size_t sample_count, reading_count;
    size_t batches, records[RECORD_UNKNOWN + 1];
    uint64_t lost;
    struct buffer text; /* a line for each field, series, shader, use and warning */
};

/* A test whose *state is a struct saved. */
#define SAVED_TEST(test) cmocka_unit_test_setup_teardown(test, saved_set_up, saved_tear_down)
int saved_set_up(void **state);
int saved_tear_down(void **state);

/* Opens a run on the file. Unless the options name a clock, it starts at SAVED_START_NS. */
#define SAVED_START_NS INT64_C(5000)
struct gear_run *saved_open(struct saved *saved, struct gear_options options);

/* Reads the whole file, and fails the test at anything that the daemon would refuse. */
void saved_read(struct saved *saved);

/* Closes the run and reads the file, which must agree with the run's counts. */
struct gear_stats saved_close(struct saved *saved, struct gear_run *run);

void assert_has(const char *text, const char *part);
gear_series name_pass(struct gear_run *run, const char *name);

#endif
