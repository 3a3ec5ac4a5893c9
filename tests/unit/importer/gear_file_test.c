#include <stdlib.h>

#include "tests/unit/importer/imported.h"

static bool save(void *file, const uint8_t *batch, size_t size)
{
    buffer_append(file, batch, size);
    return true;
}

struct saved {
    uint64_t run, writer;
    uint32_t sequence;
    int64_t origin_unix_ns, duration_ns;
    unsigned flags;
    bool ends;
};

/* One batch, with a sample of "blur" and a reading, both at time 10. */
static void save_batch(struct buffer *file, struct saved saved)
{
    int64_t start_ns = 10;
    uint32_t number = (uint32_t)saved.writer;
    const struct record records[] = {
        {RECORD_CLOCK, .origin_unix_ns = saved.origin_unix_ns},
        {RECORD_SERIES, .series = {number, 0, KIND_PASS, saved.flags, "", "blur"}},
        {RECORD_SAMPLES, .samples = {number, {1, &saved.duration_ns, &start_ns, NULL, NULL}}},
        {RECORD_READING, .reading = {10, TIME_UNKNOWN, 900, STATE_CLOCK_MHZ}},
        {RECORD_END, .outcome = OUTCOME_COMPLETE},
    };
    struct batcher batcher = {
        malloc(WIRE_MAX_MESSAGE_BYTES),
        saved.run,
        saved.writer,
        0,
        save,
        file,
        saved.sequence - 1,
        0,
    };
    for (size_t i = 0; i < COUNT_OF(records) - !saved.ends; i++)
        assert_true(batcher_add(&batcher, &records[i]));
    assert_true(batcher_flush(&batcher));
    free(batcher.memory);
}

static const char *import_saved(const struct saved *batches, size_t count, size_t cut_bytes,
                                const char *settings)
{
    struct buffer file = {0};
    for (size_t i = 0; i < count; i++)
        save_batch(&file, batches[i]);
    const char *run = imported_bytes((struct view){file.bytes, file.size - cut_bytes}, settings);
    buffer_free(&file);
    return run;
}

static void writers_merge_on_one_clock_and_repeats_count_once(void **state)
{
    (void)state;
    const struct saved batches[] = {
        {7, 1, 1, 1000, 1, 0, false},
        {7, 2, 1, 400, 2, 0, true},
        {7, 1, 1, 1000, 1, 0, false},
        {7, 1, 2, 1000, 3, 0, true},
    };
    assert_string_equal(import_saved(batches, 4, 0, NULL),
                        "pass |blur: 1@10 2@-590 3@10\n"
                        "clock_mhz 10=900\nclock_mhz -590=900\nclock_mhz 10=900\nclock=1000\n");
}

static void starts_on_their_own_clock_are_not_shifted(void **state)
{
    (void)state;
    const struct saved batches[] = {
        {7, 1, 1, 1000, 1, SERIES_OWN_CLOCK, true},
        {7, 2, 1, 400, 2, SERIES_OWN_CLOCK, true},
    };
    assert_has(import_saved(batches, 2, 0, NULL), "(own clock): 1@10 2@10\n");
}

static void an_unfinished_file_is_kept_as_interrupted(void **state)
{
    (void)state;
    const struct saved batches[] = {{7, 1, 1, 0, 1, 0, false}, {7, 1, 2, 0, 2, 0, true}};
    const char *run = import_saved(batches, 2, 5, NULL);
    assert_has(run, "blur: 1@10\n");
    assert_has(run, "The file is cut off. What came before the cut was kept.\ninterrupted\n");
    assert_has(import_saved(batches, 1, 0, NULL), "before it closed the run.\ninterrupted\n");
    assert_has(import_saved(batches, 1, 5, NULL), "error: the file is cut off inside its first");
}

static void a_gap_is_refused(void **state)
{
    (void)state;
    const struct saved batches[] = {{7, 1, 1, 0, 1, 0, false}, {7, 1, 3, 0, 2, 0, true}};
    assert_has(import_saved(batches, 2, 0, NULL), "batch 2 is missing before batch 3");
}

static void one_of_several_runs_must_be_chosen(void **state)
{
    (void)state;
    const struct saved batches[] = {{7, 1, 1, 0, 1, 0, true}, {8, 2, 1, 0, 2, 0, true}};
    assert_has(import_saved(batches, 2, 0, NULL),
               "error: the file holds 2 runs; choose with --nth");
    assert_has(import_saved(batches, 2, 0, "nth=2"), "blur: 2@10\n");
    assert_has(import_saved(batches, 2, 0, "nth=3"), "error: ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(writers_merge_on_one_clock_and_repeats_count_once),
        cmocka_unit_test(starts_on_their_own_clock_are_not_shifted),
        cmocka_unit_test(an_unfinished_file_is_kept_as_interrupted),
        cmocka_unit_test(a_gap_is_refused),
        cmocka_unit_test(one_of_several_runs_must_be_chosen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
