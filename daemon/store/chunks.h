/* chunks: a series' samples as rows of packed chunks. A live client sends a few samples at a time,
 * so small chunks are merged as they pile up, and when a writer ends. */
#ifndef GEAR_CHUNKS_H
#define GEAR_CHUNKS_H
#include "daemon/store/chunk.h"
#include "daemon/store/db.h"

struct extent {
    int64_t first, last; /* TIME_UNKNOWN if no sample has any */
};

/* All that a row holds, but for its place in a series. */
struct packed_chunk {
    size_t count;
    unsigned columns;
    struct extent times_ns, frames;
    void *bytes;
    size_t size;
};

/* The bytes last until the codec's next use. False when out of memory. */
bool chunks_pack(struct chunk_codec *codec, const struct samples *samples,
                 struct packed_chunk *out);

void chunks_append(struct db *db, struct chunk_codec *codec, int64_t series,
                   const struct samples *samples);

/* Likewise, for a chunk whose bytes are not those of this codec. */
void chunks_append_packed(struct db *db, struct chunk_codec *codec, int64_t series,
                          const struct packed_chunk *chunk);
void chunks_merge_run(struct db *db, struct chunk_codec *codec, int64_t run);

/* Consecutive whole chunks of one series. */
struct chunk_order {
    int64_t series, first_sample;
    size_t count;     /* of samples */
    unsigned columns; /* the optional ones to unpack, of those that the series has */
};

/* From the first to the last chunk that reaches into these times or frames, both ends included. */
struct chunk_order chunks_in_time(struct db *db, int64_t series, int64_t from_ns, int64_t to_ns);
struct chunk_order chunks_in_frames(struct db *db, int64_t series, int64_t first, int64_t last);

struct chunk_order chunks_of_series(struct db *db, int64_t series); /* all of them */

/* The one that holds this sample. None if the run is gone, whose series' rows may be used again. */
struct chunk_order chunks_at_sample(struct db *db, int64_t run, int64_t series, int64_t sample);

/* Loads them in the order recorded. The caller frees *out with bulk_free_samples, even after a
 * failure. */
void chunks_load(struct db *db, struct chunk_codec *codec, struct chunk_order order,
                 struct samples *out);

/* Likewise, but if the frames count up by one, it leaves their column unwritten and returns the
 * first; otherwise it returns FRAME_NONE. */
int64_t chunks_load_sparing(struct db *db, struct chunk_codec *codec, struct chunk_order order,
                            struct samples *out);
void chunks_count_frames(int64_t first, size_t count, int64_t *frames); /* writes such a column */

/* Reads every chunk of the database, and fails at the first that is damaged. */
void chunks_check_all(struct db *db);

#endif
