#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "clients/overlay/core/spool.h"
#include "clients/overlay/core/tape.h"
#include "common/batch.h"

enum {
    SPOOL_BYTES = TAPE_RESERVE_BYTES + (400 << 10),
    MANY = 300000
};

/* What the daemon's own reader finds in the batches. */
struct heard {
    uint32_t sequence;
    uint64_t samples, lost, ends, shaders;
    int64_t total_ns[3];                       /* by series */
    int64_t duration_ns, start_ns, frame, arm; /* of the last sample */
};

static void hear_samples(struct heard *heard, const struct samples_record *record)
{
    const struct samples *columns = &record->columns;
    for (size_t i = 0; i < columns->count; i++) {
        heard->samples++;
        heard->duration_ns = columns->durations_ns[i];
        heard->total_ns[record->series] += heard->duration_ns;
        heard->start_ns = columns->starts_ns ? columns->starts_ns[i] : TIME_UNKNOWN;
        heard->frame = columns->frames[i];
        heard->arm = columns->arms ? columns->arms[i] : -1;
    }
}

static bool visit(void *context, struct record *record, struct error *err)
{
    (void)err;
    struct heard *heard = context;
    if (record->type == RECORD_SAMPLES)
        hear_samples(heard, &record->samples);
    heard->lost += record->type == RECORD_LOST ? record->lost : 0;
    heard->ends += record->type == RECORD_END;
    heard->shaders += record->type == RECORD_SHADER;
    return true;
}

static void hear(struct heard *heard, const struct tape_view *view)
{
    struct batch_reader *reader = batch_reader_new();
    struct error err = {0};
    struct wire_header header;
    for (size_t at = 0; at < view->size; at += header.size) {
        assert_true(batch_header(view->bytes + at, view->size - at, &header, &err));
        assert_int_equal(header.sequence, ++heard->sequence);
        if (!batch_read(reader, view->bytes + at, header.size, visit, heard, &err))
            fail_msg("%s", err.message);
    }
    batch_reader_free(reader);
}

static void deliver(struct tape *tape, struct heard *heard)
{
    for (tape_flush(tape); tape_waiting_bytes(tape) > 0;) {
        hear(heard, tape_waiting(tape, WIRE_MAX_MESSAGE_BYTES));
        assert_true(tape_acknowledge(tape, heard->sequence));
    }
}

static void record_frames(struct tape *tape, int count)
{
    for (int frame = 0; frame < count; frame++)
        tape_sample(tape, 1, frame, frame * 16e6, 1000, -1);
}

static int set_up(void **state)
{
    struct tape *tape = *state = calloc(1, tape_bytes(SPOOL_BYTES));
    tape_open(tape, SPOOL_BYTES, 1, 2, 3);
    return tape_series(tape, 1, 0, KIND_PASS, 0, "", "blur") ? 0 : -1;
}

static int tear_down(void **state)
{
    free(*state);
    return 0;
}

static void interleaved_samples_reach_their_own_series(void **state)
{
    struct heard heard = {0};
    assert_true(tape_series(*state, 2, 1, KIND_DRAW, 0, "", "quad"));
    for (uint32_t i = 0; i < 10000; i++)
        tape_sample(*state, 1 + i % 2, i, i + 0.4, i % 2 ? 7 : 2.6, 1);
    deliver(*state, &heard);

    assert_int_equal(heard.total_ns[1], 3 * 5000);
    assert_int_equal(heard.total_ns[2], 7 * 5000);
    assert_true(heard.start_ns == 9999 && heard.frame == 9999 && heard.arm == 1);
}

static void values_that_the_wire_cannot_hold_go_as_unknown(void **state)
{
    struct heard heard = {0};
    const double values[] = {NAN, INFINITY, -INFINITY, 1e300, -1e16};
    for (size_t i = 0; i < 5; i++) {
        tape_sample(*state, 1, values[i], values[i], values[i], 7);
        deliver(*state, &heard);
        assert_int_equal(heard.samples, i + 1);
        assert_true(heard.duration_ns == DURATION_LOST && heard.start_ns == TIME_UNKNOWN);
        assert_true(heard.frame == FRAME_NONE && heard.arm == -1);
    }
}

static void nothing_refers_to_a_series_that_was_not_added(void **state)
{
    struct heard heard = {0};
    assert_false(tape_series(*state, 3, 2, KIND_DRAW, 0, "", "orphan"));
    assert_false(tape_uses(*state, 2, false, "shader"));
    tape_sample(*state, 2, 0, 0, 1, -1);
    tape_sample(*state, CORE_MAX_SERIES + 1, 0, 0, 1, -1);
    deliver(*state, &heard);
    assert_true(heard.samples == 0 && heard.lost == 2);
}

static void a_full_spool_counts_every_drop_and_takes_samples_again_later(void **state)
{
    struct heard heard = {0};
    record_frames(*state, MANY);
    assert_in_range(tape_waiting_bytes(*state), 1, SPOOL_BYTES - TAPE_RESERVE_BYTES);
    deliver(*state, &heard);
    uint64_t kept = heard.samples;
    record_frames(*state, 10);
    deliver(*state, &heard);

    assert_in_range(heard.lost, 1, MANY - 1);
    assert_int_equal(heard.lost, tape_lost(*state));
    assert_int_equal(heard.lost + kept, MANY);
    assert_int_equal(heard.samples, kept + 10);
}

static void a_spool_full_of_descriptions_can_still_end(void **state)
{
    struct heard heard = {0};
    char *source = memset(tape_texts(*state), 'x', MODEL_MAX_SOURCE_BYTES);
    uint64_t shaders = 0;
    while (tape_shader(*state, "large", "wgsl", source))
        shaders++;
    while (tape_warning(*state, "small"))
        tape_flush(*state);
    record_frames(*state, 5);
    tape_end(*state, false);
    deliver(*state, &heard);
    assert_true(shaders > 0 && heard.shaders == shaders && heard.lost == 5 && heard.ends == 1);
}

static void a_copy_is_whole_and_ended_while_the_tape_goes_on(void **state)
{
    struct heard sent = {0}, saved = {0};
    record_frames(*state, 10);
    deliver(*state, &sent);
    record_frames(*state, 5);
    hear(&saved, tape_all(*state));
    hear(&saved, tape_ending(*state));
    assert_true(saved.samples == 15 && saved.ends == 1);

    record_frames(*state, 5);
    tape_end(*state, false);
    tape_end(*state, true);
    record_frames(*state, 5);
    deliver(*state, &sent);
    assert_true(sent.samples == 20 && sent.ends == 1 && sent.lost == 0);
    assert_int_equal(tape_ending(*state)->size, 0);
}

static void a_run_longer_than_the_spool_loses_nothing_but_has_no_copy(void **state)
{
    struct heard heard = {0};
    for (int turn = 0; turn < 200; turn++) {
        record_frames(*state, 5000);
        deliver(*state, &heard);
    }
    assert_true(heard.samples == 1000000 && heard.lost == 0);
    assert_int_equal(tape_all(*state)->size, 0);
}

static void batches_wait_until_acknowledged_and_go_a_few_at_a_time(void **state)
{
    struct heard first = {0}, again = {.sequence = 2};
    for (int i = 0; i < 2 * SPOOL_MOST_AT_ONCE; i++) {
        record_frames(*state, 1);
        tape_flush(*state);
    }
    hear(&first, tape_waiting(*state, SIZE_MAX));
    assert_int_equal(first.sequence, SPOOL_MOST_AT_ONCE);
    assert_int_equal(tape_waiting(*state, WIRE_HEADER_BYTES)->size, 0);

    assert_true(tape_acknowledge(*state, 2));
    assert_false(tape_acknowledge(*state, 1));
    hear(&again, tape_waiting(*state, SIZE_MAX));
    assert_int_equal(again.sequence, 2 + SPOOL_MOST_AT_ONCE);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(interleaved_samples_reach_their_own_series),
        TEST(values_that_the_wire_cannot_hold_go_as_unknown),
        TEST(nothing_refers_to_a_series_that_was_not_added),
        TEST(a_full_spool_counts_every_drop_and_takes_samples_again_later),
        TEST(a_spool_full_of_descriptions_can_still_end),
        TEST(a_copy_is_whole_and_ended_while_the_tape_goes_on),
        TEST(a_run_longer_than_the_spool_loses_nothing_but_has_no_copy),
        TEST(batches_wait_until_acknowledged_and_go_a_few_at_a_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
