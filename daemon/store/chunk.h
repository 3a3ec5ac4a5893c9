/* chunk: packs up to CHUNK_MAX_SAMPLES samples losslessly. Use a codec from one thread at a time.
 *
 * Format 2, with little-endian integers:
 *
 *     chunk   u8 format, u8 columns (as on the wire), then durations, starts, frames, arms, seal
 *     column  u8 differenced, u8 width, u64 origin, u64 step, u64 centre, then `width` planes
 *     plane   u16 size, then one byte of every sample: as is if size = count, else a zstd frame
 *
 * The seal is that of seal.h, started from the count of samples.
 *
 * Arms are a single plane. In the other columns the planes are the bytes, lowest first, of a
 * zigzag residual. A level is its residual plus `centre`, plus the previous level if the column is
 * differenced. A value is origin + level * step. All arithmetic wraps at 64 bits.
 *
 * Timers tick in steps, durations scatter around a centre, and starts advance at a steady pace,
 * so the residuals are little more than the noise. */
#ifndef GEAR_CHUNK_H
#define GEAR_CHUNK_H
#include "common/buffer.h"
#include "common/model.h"

enum {
    CHUNK_MAX_SAMPLES = 16384,
};

struct chunk_codec;

struct chunk_codec *chunk_codec_new(void);        /* NULL when out of memory */
void chunk_codec_free(struct chunk_codec *codec); /* accepts NULL */

/* The result belongs to the codec, and lasts until its next use. NULL when out of memory. */
const struct buffer *chunk_pack(struct chunk_codec *codec, const struct samples *samples);

/* Whether the bytes are as chunk_pack made them from `count` samples. It unpacks nothing. */
bool chunk_is_whole(const void *bytes, size_t size, size_t count);

/* Appends the chunk's `count` samples to `out`, which must have room, as samples_append does.
 * False if the bytes are damaged. */
bool chunk_unpack(struct chunk_codec *codec, const void *bytes, size_t size, size_t count,
                  struct samples *out);

/* The first frame, if the chunk's frames count up by one, and else FRAME_NONE. It unpacks nothing,
 * may miss that a chunk of a few samples counts, and leaves finding damage to chunk_unpack. */
int64_t chunk_counts_from(const void *bytes, size_t size, size_t count);

#endif
