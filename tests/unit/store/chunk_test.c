#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "common/samples.h"
#include "daemon/store/chunk.h"

static uint64_t next_random(uint64_t *seed)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return *seed ^ *seed >> 29;
}

static struct samples allocate(size_t count, unsigned columns)
{
    struct samples samples = {0};
    struct error err;
    assert_true(samples_new(count, columns, &samples, &err));
    return samples;
}

/* Steps, paces, noise of every width, and now and then an extreme. */
static void fill(int64_t *values, size_t count, uint64_t *seed)
{
    static const uint64_t STEPS[] = {1, 32, 1000, 65536, 41, UINT64_C(1) << 62};
    static const int64_t EXTREMES[] = {TIME_UNKNOWN, -1, 0, MODEL_MAX_VALUE, INT64_MAX};
    uint64_t step = STEPS[next_random(seed) % COUNT_OF(STEPS)], origin = next_random(seed);
    uint64_t pace = next_random(seed) % 3 * 7777,
             noise = (UINT64_C(1) << next_random(seed) % 64) - 1;
    bool extremes = next_random(seed) % 3 == 0;
    for (size_t i = 0; values && i < count; i++) {
        values[i] = (int64_t)(origin + (i * pace + (next_random(seed) & noise)) * step);
        if (extremes && next_random(seed) % 20 == 0)
            values[i] = EXTREMES[next_random(seed) % COUNT_OF(EXTREMES)];
    }
}

static size_t assert_round_trip(struct chunk_codec *codec, const struct samples *in)
{
    const struct buffer *packed = chunk_pack(codec, in);
    struct samples out = allocate(in->count, samples_columns(in));
    assert_true(chunk_unpack(codec, packed->bytes, packed->size, in->count, &out));
    assert_int_equal(out.count, in->count);
    assert_memory_equal(out.durations_ns, in->durations_ns, in->count * sizeof(int64_t));
    if (in->starts_ns)
        assert_memory_equal(out.starts_ns, in->starts_ns, in->count * sizeof(int64_t));
    if (in->frames)
        assert_memory_equal(out.frames, in->frames, in->count * sizeof(int64_t));
    if (in->arms)
        assert_memory_equal(out.arms, in->arms, in->count);
    samples_free(&out);
    return packed->size;
}

static void any_values_come_back_exactly(void **state)
{
    static const size_t COUNTS[] = {1, 2, 3, 31, 32, 33, 63, 64, 500};
    uint64_t seed = 1;
    for (size_t trial = 0; trial < 3000; trial++) {
        size_t count = trial % 100 ? COUNTS[trial % COUNT_OF(COUNTS)] : CHUNK_MAX_SAMPLES;
        struct samples in = allocate(count, (unsigned)next_random(&seed) & COLUMN_ALL);
        in.count = count;
        fill(in.durations_ns, count, &seed);
        fill(in.starts_ns, count, &seed);
        fill(in.frames, count, &seed);
        for (size_t i = 0; in.arms && i < count; i++)
            in.arms[i] = next_random(&seed) & 1;
        assert_round_trip(*state, &in);
        samples_free(&in);
    }
}

static void only_the_noise_takes_space(void **state)
{
    static const int64_t STEPS_NS[] = {1, 32, 1000};
    uint64_t seed = 2;
    struct samples in = allocate(CHUNK_MAX_SAMPLES, COLUMN_STARTS | COLUMN_FRAMES);
    for (size_t s = 0; s < COUNT_OF(STEPS_NS); s++) {
        int64_t now = 123456789;
        for (in.count = 0; in.count < CHUNK_MAX_SAMPLES; in.count++) {
            now += STEPS_NS[s] * (16000 + (int64_t)(next_random(&seed) % 64));
            in.starts_ns[in.count] = now;
            in.durations_ns[in.count] = STEPS_NS[s] * (1100 + (int64_t)(next_random(&seed) % 16));
            in.frames[in.count] = 1000 + (int64_t)in.count;
        }
        /* Six bits of noise in the starts, and four in the durations. */
        assert_in_range(8 * assert_round_trip(*state, &in), 10 * in.count, 11 * in.count);
    }
    samples_free(&in);
}

static void columns_that_a_chunk_lacks_are_unknown(void **state)
{
    const struct buffer *packed =
        chunk_pack(*state, &(struct samples){.count = 1, .durations_ns = (int64_t[]){7}});
    struct samples out = allocate(1, COLUMN_ALL);
    assert_true(chunk_unpack(*state, packed->bytes, packed->size, 1, &out));
    assert_true(out.durations_ns[0] == 7 && out.starts_ns[0] == TIME_UNKNOWN);
    assert_true(out.frames[0] == FRAME_NONE && out.arms[0] == 0);
    samples_free(&out);
}

static void a_cut_chunk_is_refused(void **state)
{
    uint64_t seed = 3;
    struct samples in = allocate(200, COLUMN_STARTS), out = allocate(200, COLUMN_STARTS);
    in.count = 200;
    fill(in.durations_ns, in.count, &seed);
    fill(in.starts_ns, in.count, &seed);
    const struct buffer *packed = chunk_pack(*state, &in);
    for (size_t size = 1; size < packed->size; size++) {
        char *cut = memcpy(malloc(size), packed->bytes, size);
        assert_false(chunk_unpack(*state, cut, size, in.count, &out));
        free(cut);
    }
    assert_int_equal(out.count, 0);
    samples_free(&in);
    samples_free(&out);
}

static void any_changed_bit_or_count_is_noticed(void **state)
{
    uint64_t seed = 4;
    struct samples in = allocate(70, COLUMN_ALL), out = allocate(71, COLUMN_ALL);
    for (in.count = 0; in.count < 70; in.count++) {
        in.durations_ns[in.count] = (int64_t)(next_random(&seed) % 1000);
        in.starts_ns[in.count] = in.frames[in.count] = (int64_t)in.count;
        in.arms[in.count] = in.count % 2;
    }
    const struct buffer *packed = chunk_pack(*state, &in);
    uint8_t *bytes = (uint8_t *)packed->bytes;
    for (size_t bit = 0; bit < 8 * packed->size; bit++) {
        bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
        assert_false(chunk_unpack(*state, bytes, packed->size, in.count, &out));
        bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
    assert_true(chunk_is_whole(bytes, packed->size, in.count));

    /* Equal values have no planes, whose size would give a wrong count away. */
    packed = chunk_pack(*state, &(struct samples){.count = 2, .durations_ns = (int64_t[]){7, 7}});
    assert_false(chunk_unpack(*state, packed->bytes, packed->size, 3, &out));
    samples_free(&in);
    samples_free(&out);
}

static int64_t counts_from(struct chunk_codec *codec, const struct samples *samples)
{
    const struct buffer *packed = chunk_pack(codec, samples);
    return chunk_counts_from(packed->bytes, packed->size, samples->count);
}

static void only_frames_that_count_up_by_one_are_said_to(void **state)
{
    struct samples in = allocate(100, COLUMN_FRAMES);
    in.count = 100;
    for (int64_t pace = 0; pace <= 2; pace++) {
        for (size_t i = 0; i < in.count; i++) {
            in.durations_ns[i] = 5;
            in.frames[i] = 70 + pace * (int64_t)i;
        }
        assert_int_equal(counts_from(*state, &in), pace == 1 ? 70 : FRAME_NONE);
        in.frames[99]++;
        assert_int_equal(counts_from(*state, &in), FRAME_NONE);
    }
    in.count = 1;
    assert_int_equal(counts_from(*state, &in), 70);
    samples_free(&in);
}

static int make_codec(void **state)
{
    *state = chunk_codec_new();
    return *state == NULL;
}

static int free_codec(void **state)
{
    chunk_codec_free(*state);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_values_come_back_exactly),
        cmocka_unit_test(only_the_noise_takes_space),
        cmocka_unit_test(columns_that_a_chunk_lacks_are_unknown),
        cmocka_unit_test(only_frames_that_count_up_by_one_are_said_to),
        cmocka_unit_test(a_cut_chunk_is_refused),
        cmocka_unit_test(any_changed_bit_or_count_is_noticed),
    };
    return cmocka_run_group_tests(tests, make_codec, free_codec);
}
