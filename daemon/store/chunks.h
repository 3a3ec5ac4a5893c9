/* chunks: a series' samples as rows of packed chunks. A live client sends a few samples at a time,
 * so small chunks are merged as they pile up, and when a writer ends. */
#ifndef GEAR_CHUNKS_H
#define GEAR_CHUNKS_H
#include "daemon/store/chunk.h"
#include "daemon/store/db.h"

void chunks_append(struct db *db, struct chunk_codec *codec, int64_t series,
                   const struct samples *samples);
void chunks_merge_run(struct db *db, struct chunk_codec *codec, int64_t run);

/* Loads the chunks that reach into this time, in the order recorded; TIME_UNKNOWN leaves an end
 * open. They may hold samples outside it. The caller frees *out, even after a failure. */
void chunks_load(struct db *db, struct chunk_codec *codec, int64_t series, int64_t from_ns,
                 int64_t to_ns, struct samples *out);

/* Loads a whole series, with only these of its optional columns. If its frames count up by one, it
 * leaves their column unwritten and returns the first; otherwise it returns FRAME_NONE. */
int64_t chunks_load_sparing(struct db *db, struct chunk_codec *codec, int64_t series,
                            unsigned columns, struct samples *out);
void chunks_count_frames(int64_t first, size_t count, int64_t *frames); /* writes such a column */

#endif
