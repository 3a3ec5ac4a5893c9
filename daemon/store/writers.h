/* writers: who is adding to which run, and so what status each run has. Call inside a write
 * transaction. Times here are on the monotonic clock. */
#ifndef GEAR_WRITERS_H
#define GEAR_WRITERS_H
#include "common/wire.h"
#include "daemon/store/chunk.h"
#include "daemon/store/db.h"

struct writer {
    int64_t row, run;  /* 0 if the store does not know the writer, or the run */
    uint32_t sequence; /* its last stored batch */
    int64_t offset_ns;
    bool ended;
    bool importing; /* its run is still hidden */
};

/* Call once, at start. The writers that were active have until `deadline_ns` to be heard again. */
void writers_recover(struct db *db, int64_t deadline_ns);

struct writer writers_find(struct db *db, const struct wire_header *header);

/* Adds a writer that was not found, and its run if that is new too. */
bool writers_add(struct db *db, const struct wire_header *header, struct writer *writer,
                 struct error *err);

/* The origin of the web page that created a run. writers_made_by also works inside a read. */
void writers_note_origin(struct db *db, int64_t run, const char *origin);
bool writers_made_by(struct db *db, int64_t run, const char *origin);

/* Notes that the writer is alive, and will count as silent at `deadline_ns`. */
void writers_heard(struct db *db, const struct writer *writer, int64_t deadline_ns);

bool writers_end(struct db *db, struct chunk_codec *codec, struct writer *writer,
                 enum outcome outcome, struct error *err);

/* Marks writers past their deadline as silent, deleting imports. Returns how many. */
int64_t writers_expire(struct db *db, struct chunk_codec *codec, int64_t now_ns);
bool writers_any_awaited(struct db *db);

#endif
