#include "daemon/store/chunk.h"

#include <stdlib.h>
#include <string.h>
#include <zstd.h>

#include "common/samples.h"
#include "common/wire.h"
#include "daemon/store/seal.h"

enum {
    FORMAT = 2,
    ZSTD_LEVEL = 1,
    WORTH_COMPRESSING = 64, /* samples; below that a zstd frame's header eats the gain */
    TRIALS = 31,            /* values looked at to choose a prediction */
};

struct chunk_codec {
    ZSTD_CCtx *packer;
    ZSTD_DCtx *unpacker;
    struct buffer packed;
    uint64_t levels[CHUNK_MAX_SAMPLES], residuals[CHUNK_MAX_SAMPLES];
    uint8_t planes[sizeof(uint64_t)][CHUNK_MAX_SAMPLES];
};

struct prediction {
    uint64_t differenced, width, origin, step, centre;
};

struct chunk_codec *chunk_codec_new(void)
{
    struct chunk_codec *codec = malloc(sizeof *codec);
    if (!codec)
        return NULL;
    codec->packer = ZSTD_createCCtx();
    codec->unpacker = ZSTD_createDCtx();
    codec->packed = (struct buffer){0};
    if (codec->packer && codec->unpacker)
        return codec;
    chunk_codec_free(codec);
    return NULL;
}

void chunk_codec_free(struct chunk_codec *codec)
{
    if (!codec)
        return;
    ZSTD_freeCCtx(codec->packer);
    ZSTD_freeDCtx(codec->unpacker);
    buffer_free(&codec->packed);
    free(codec);
}

/* ---- Packing ---- */

static uint64_t magnitude(uint64_t value)
{
    return value >> 63 ? 0 - value : value;
}

static bool is_power_of_two(uint64_t value)
{
    return value != 0 && (value & (value - 1)) == 0;
}

/* The greatest common divisor of the distances from the first value. Once that is a power of two,
 * as it soon is for most timers, the rest needs no division. */
static uint64_t find_step(const uint64_t *values, size_t count)
{
    uint64_t step = 0;
    size_t i = 1;
    for (; i < count && !is_power_of_two(step); i++) {
        for (uint64_t other = magnitude(values[i] - values[0]); step != 0 || other != 0;) {
            uint64_t rest = step ? other % step : other;
            if (rest == 0)
                break;
            other = step;
            step = rest;
        }
    }
    if (is_power_of_two(step) && step > 1) {
        for (; i < count; i++)
            step |= values[i] - values[0];
        step &= 0 - step;
    }
    return step == 0 || step > INT64_MAX ? 1 : step;
}

/* The values in steps. They count from the first, unless that would only be a copy. */
static const uint64_t *find_levels(const uint64_t *restrict values, size_t count, uint64_t step,
                                   uint64_t *restrict levels)
{
    if (step == 1 && count > 1)
        return values;
    if (is_power_of_two(step)) {
        int shift = __builtin_ctzll(step);
        for (size_t i = 0; i < count; i++)
            levels[i] = (uint64_t)((int64_t)(values[i] - values[0]) >> shift);
    } else {
        for (size_t i = 0; i < count; i++)
            levels[i] = (uint64_t)((int64_t)(values[i] - values[0]) / (int64_t)step);
    }
    return levels;
}

/* The median of a few levels or differences, and about how many bits their residuals take. */
static int try_prediction(const uint64_t *levels, size_t count, bool differenced, uint64_t *centre)
{
    int64_t sorted[TRIALS] = {0};
    size_t trials = count - 1 < TRIALS ? count - 1 : TRIALS;
    for (size_t n = 0; n < trials; n++) {
        size_t i = 1 + n * (count - 1) / trials, place = n;
        int64_t value = (int64_t)(levels[i] - (differenced ? levels[i - 1] : 0));
        for (; place > 0 && sorted[place - 1] > value; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = value;
    }
    *centre = (uint64_t)sorted[trials / 2];
    int bits = 0;
    for (size_t n = 0; n < trials; n++)
        bits += 64 - __builtin_clzll(wire_zigzag((uint64_t)sorted[n] - *centre) | 1);
    return bits;
}

/* Gives all the bits that any residual has. */
static uint64_t subtract(const uint64_t *restrict levels, size_t count, struct prediction p,
                         uint64_t *restrict residuals)
{
    uint64_t carried = p.differenced ? UINT64_MAX : 0;
    uint64_t all = residuals[0] = p.differenced ? 0 : wire_zigzag(levels[0] - p.centre);
    for (size_t i = 1; i < count; i++)
        all |= residuals[i] = wire_zigzag(levels[i] - (levels[i - 1] & carried) - p.centre);
    return all;
}

static struct prediction find_residuals(struct chunk_codec *codec, const uint64_t *values,
                                        size_t count)
{
    struct prediction best = {.origin = values[0], .step = find_step(values, count)};
    const uint64_t *levels = find_levels(values, count, best.step, codec->levels);

    uint64_t pace;
    int plain_bits = try_prediction(levels, count, false, &best.centre);
    best.differenced = try_prediction(levels, count, true, &pace) < plain_bits;
    if (best.differenced) {
        /* With the origin one pace back, the first residual is 0 and widens nothing. */
        best.centre = pace;
        best.origin -= pace * best.step;
    } else {
        best.origin -= levels[0] * best.step;
    }
    for (uint64_t all = subtract(levels, count, best, codec->residuals); all; all >>= 8)
        best.width++;
    return best;
}

static void split_plane(const uint64_t *restrict residuals, size_t count, unsigned byte,
                        uint8_t *restrict plane)
{
    for (size_t i = 0; i < count; i++)
        plane[i] = (uint8_t)(residuals[i] >> 8 * byte);
}

static void put(struct buffer *out, uint64_t value, unsigned size)
{
    uint8_t bytes[8];
    for (unsigned i = 0; i < size; i++)
        bytes[i] = (uint8_t)(value >> 8 * i);
    buffer_append(out, bytes, size);
}

static void pack_plane(struct chunk_codec *codec, const uint8_t *plane, size_t count)
{
    size_t bound = ZSTD_compressBound(count), size = count;
    char *room = buffer_reserve(&codec->packed, 2 + bound);
    if (!room)
        return;
    if (count >= WORTH_COMPRESSING)
        size = ZSTD_compressCCtx(codec->packer, room + 2, bound, plane, count, ZSTD_LEVEL);
    if (size >= count) { /* zstd's error codes are huge sizes, so they land here too */
        size = count;
        memcpy(room + 2, plane, count);
    }
    room[0] = (char)size;
    room[1] = (char)(size >> 8);
    buffer_grew(&codec->packed, 2 + size);
}

static void pack_column(struct chunk_codec *codec, const int64_t *values, size_t count)
{
    if (!values)
        return;
    struct prediction prediction = find_residuals(codec, (const uint64_t *)values, count);
    put(&codec->packed, prediction.differenced, 1);
    put(&codec->packed, prediction.width, 1);
    put(&codec->packed, prediction.origin, 8);
    put(&codec->packed, prediction.step, 8);
    put(&codec->packed, prediction.centre, 8);
    for (unsigned byte = 0; byte < prediction.width; byte++) {
        split_plane(codec->residuals, count, byte, codec->planes[0]);
        pack_plane(codec, codec->planes[0], count);
    }
}

const struct buffer *chunk_pack(struct chunk_codec *codec, const struct samples *samples)
{
    if (codec->packed.failed)
        buffer_free(&codec->packed);
    buffer_clear(&codec->packed);
    put(&codec->packed, FORMAT, 1);
    put(&codec->packed, samples_columns(samples), 1);
    pack_column(codec, samples->durations_ns, samples->count);
    pack_column(codec, samples->starts_ns, samples->count);
    pack_column(codec, samples->frames, samples->count);
    if (samples->arms)
        pack_plane(codec, samples->arms, samples->count);
    seal_append(&codec->packed, (uint32_t)samples->count);
    return codec->packed.failed ? NULL : &codec->packed;
}

/* ---- Unpacking ---- */

struct source {
    const uint8_t *at, *end;
};

static bool take(struct source *in, unsigned size, uint64_t *out)
{
    if ((size_t)(in->end - in->at) < size)
        return false;
    *out = 0;
    for (unsigned i = 0; i < size; i++)
        *out |= (uint64_t)*in->at++ << 8 * i;
    return true;
}

/* A column that has been found in a chunk, but not unpacked. */
struct stored_column {
    struct prediction prediction;
    struct source planes[sizeof(uint64_t)];
};

struct stored_chunk {
    unsigned columns;
    struct stored_column durations, starts, frames;
    struct source arms;
};

static bool find_plane(struct source *in, struct source *plane)
{
    uint64_t size;
    if (!take(in, 2, &size) || size > (size_t)(in->end - in->at))
        return false;
    *plane = (struct source){in->at, in->at + size};
    in->at += size;
    return true;
}

static bool find_column(struct source *in, struct stored_column *out)
{
    struct prediction *p = &out->prediction;
    bool ok = take(in, 1, &p->differenced) && take(in, 1, &p->width) && take(in, 8, &p->origin) &&
              take(in, 8, &p->step) && take(in, 8, &p->centre) && p->width <= 8;
    for (unsigned byte = 0; ok && byte < p->width; byte++)
        ok = find_plane(in, &out->planes[byte]);
    return ok;
}

static bool find_columns(const void *bytes, size_t size, struct stored_chunk *out)
{
    if (size <= SEAL_BYTES)
        return false;
    struct source in = {bytes, (const uint8_t *)bytes + size - SEAL_BYTES};
    uint64_t format, columns;
    if (!take(&in, 1, &format) || format != FORMAT || !take(&in, 1, &columns))
        return false;
    *out = (struct stored_chunk){.columns = (unsigned)columns};
    return find_column(&in, &out->durations) &&
           (!(columns & COLUMN_STARTS) || find_column(&in, &out->starts)) &&
           (!(columns & COLUMN_FRAMES) || find_column(&in, &out->frames)) &&
           (!(columns & COLUMN_ARMS) || find_plane(&in, &out->arms)) && in.at == in.end;
}

static const uint8_t *unpack_plane(struct chunk_codec *codec, struct source plane, size_t count,
                                   unsigned byte)
{
    size_t size = (size_t)(plane.end - plane.at);
    if (size == count)
        return plane.at;
    uint8_t *room = codec->planes[byte];
    return ZSTD_decompressDCtx(codec->unpacker, room, count, plane.at, size) == count ? room : NULL;
}

/* Inlined with `width` a constant, this is one tight loop. */
static inline void join_planes(const uint8_t *const *planes, unsigned width, struct prediction p,
                               size_t count, int64_t *restrict values)
{
    uint64_t level = 0, carried = p.differenced ? UINT64_MAX : 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t residual = 0;
#pragma GCC unroll 8
        for (unsigned byte = 0; byte < width; byte++)
            residual |= (uint64_t)planes[byte][i] << 8 * byte;
        level = (level & carried) + (wire_unzigzag(residual) + p.centre);
        values[i] = (int64_t)(p.origin + level * p.step);
    }
}

static bool unpack_column(struct chunk_codec *codec, const struct stored_column *column,
                          size_t count, int64_t *values)
{
    const struct prediction p = column->prediction;
    const uint8_t *planes[sizeof(uint64_t)] = {0};
    for (unsigned byte = 0; byte < p.width; byte++) {
        if (!(planes[byte] = unpack_plane(codec, column->planes[byte], count, byte)))
            return false;
    }
    if (p.width == 1)
        join_planes(planes, 1, p, count, values);
    else if (p.width == 2)
        join_planes(planes, 2, p, count, values);
    else if (p.width == 3)
        join_planes(planes, 3, p, count, values);
    else if (p.width == 4)
        join_planes(planes, 4, p, count, values);
    else
        join_planes(planes, (unsigned)p.width, p, count, values);
    return true;
}

static bool unpack_arms(struct chunk_codec *codec, struct source plane, size_t count, uint8_t *out)
{
    const uint8_t *arms = unpack_plane(codec, plane, count, 0);
    if (arms)
        memcpy(out, arms, count);
    return arms != NULL;
}

bool chunk_is_whole(const void *bytes, size_t size, size_t count)
{
    return count <= CHUNK_MAX_SAMPLES && seal_holds(bytes, size, (uint32_t)count);
}

bool chunk_unpack(struct chunk_codec *codec, const void *bytes, size_t size, size_t count,
                  struct samples *out)
{
    struct stored_chunk chunk;
    if (!chunk_is_whole(bytes, size, count) || !find_columns(bytes, size, &chunk))
        return false;
    struct samples end = samples_slice(out, out->count, count);
    unsigned columns = chunk.columns & samples_columns(out);
    if (!unpack_column(codec, &chunk.durations, count, end.durations_ns) ||
        (columns & COLUMN_STARTS && !unpack_column(codec, &chunk.starts, count, end.starts_ns)) ||
        (columns & COLUMN_FRAMES && !unpack_column(codec, &chunk.frames, count, end.frames)) ||
        (columns & COLUMN_ARMS && !unpack_arms(codec, chunk.arms, count, end.arms)))
        return false;
    samples_blank(&end, COLUMN_ALL & ~columns);
    out->count += count;
    return true;
}

int64_t chunk_counts_from(const void *bytes, size_t size, size_t count)
{
    struct stored_chunk chunk;
    if (!find_columns(bytes, size, &chunk) || !(chunk.columns & COLUMN_FRAMES))
        return FRAME_NONE;
    const struct prediction p = chunk.frames.prediction;
    uint64_t pace = p.centre * p.step, first = p.origin + pace;
    bool counts = p.width == 0 && (count == 1 || (p.differenced && pace == 1));
    return counts && first <= MODEL_MAX_VALUE ? (int64_t)first : FRAME_NONE;
}
