/* The background work, stepped by hand, with a transport whose state the test sets. */
#include <stdlib.h>

#include "clients/lib/pump.h"
#include "clients/lib/screen.h"
#include "tests/unit/library/saved.h"

struct rig {
    struct queue *queue;
    struct catalog *catalog;
    struct pump *pump;
    struct transport transport;
    struct transport_state state;
    uint32_t batches;
    size_t smallest_bytes;
};

static bool count_batch(void *self, const uint8_t *batch, size_t size, struct error *err)
{
    (void)batch, (void)err;
    struct rig *rig = self;
    if (rig->batches++ == 0 || size < rig->smallest_bytes)
        rig->smallest_bytes = size;
    return true;
}

static bool give_state(void *self, struct transport_state *out, struct error *err)
{
    (void)err;
    *out = ((struct rig *)self)->state;
    return true;
}

static int set_up(void **state)
{
    const size_t capacity = 100000;
    struct rig *rig = calloc(1, sizeof *rig);
    rig->queue = queue_new(capacity);
    rig->catalog = catalog_new();
    rig->transport = (struct transport){.self = rig, .send = count_batch, .poll = give_state};
    rig->pump = pump_new(&(struct pump_options){.queue = rig->queue,
                                                .catalog = rig->catalog,
                                                .transport = &rig->transport,
                                                .queue_capacity = capacity,
                                                .run = 1});
    *state = rig;
    return 0;
}

static int tear_down(void **state)
{
    struct rig *rig = *state;
    pump_free(rig->pump);
    catalog_free(rig->catalog);
    queue_free(rig->queue);
    free(rig);
    return 0;
}

static struct pump_progress record_and_step(struct rig *rig, int64_t count, uint64_t flushes)
{
    for (int64_t i = 0; i < count; i++)
        queue_push(rig->queue, (struct entry_label){.type = ENTRY_FRAME}, i, i * 16666667, 1000);
    struct pump_progress progress;
    struct error err;
    do {
        assert_true(
            pump_step(rig->pump, (struct pump_demand){.flushes = flushes}, &progress, &err));
    } while (progress.rest_ms == 0);
    return progress;
}

static void only_large_batches_are_kept_for_an_absent_daemon(void **state)
{
    struct rig *rig = *state;
    for (uint64_t flushes = 1; flushes <= 500; flushes++)
        record_and_step(rig, 1000, flushes);
    assert_true(rig->batches > 0);
    assert_true(rig->smallest_bytes > WIRE_MAX_MESSAGE_BYTES / 2);
    assert_int_equal(queue_counts(rig->queue).dropped, 0);
}

static void a_flush_is_met_only_when_its_batch_is_stored(void **state)
{
    struct rig *rig = *state;
    rig->state.connected = true;
    struct pump_progress progress = record_and_step(rig, 3, 1);
    assert_int_equal(rig->batches, 1);
    assert_int_equal(progress.flushes + progress.stored, 0);

    rig->state.stored = 1;
    progress = record_and_step(rig, 2, 2);
    assert_int_equal(progress.flushes, 1);
    assert_int_equal(progress.stored, 3);
}

static void a_field_that_keeps_changing_waits_as_one_note(void **state)
{
    struct rig *rig = *state;
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < 1000; i++)
            catalog_set(rig->catalog, "notes", i % 2 ? "last" : "earlier");
        struct notes notes = catalog_take(rig->catalog);
        assert_int_equal(notes.count, 1);
        assert_string_equal(notes.items[0]->record.field.value, "last");
        notes_free(&notes);
    }
}

static void nothing_passes_a_runs_limit_of_samples_or_readings(void **state)
{
    struct screen screen = {.catalog = ((struct rig *)*state)->catalog,
                            .samples = MODEL_MAX_SAMPLES - 1,
                            .readings = MODEL_MAX_READINGS - 1};
    struct reading reading;
    for (int i = 0; i < 2; i++) {
        assert_int_equal(screen_sample(&screen, &(struct series_record){0}, &(struct entry){0}),
                         !i);
        assert_int_equal(screen_reading(&screen, &(struct entry){0}, &reading), !i);
    }
}

#define RIG_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(only_large_batches_are_kept_for_an_absent_daemon),
        RIG_TEST(a_flush_is_met_only_when_its_batch_is_stored),
        RIG_TEST(a_field_that_keeps_changing_waits_as_one_note),
        RIG_TEST(nothing_passes_a_runs_limit_of_samples_or_readings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
