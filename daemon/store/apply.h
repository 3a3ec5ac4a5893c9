/* apply: stores the records of one batch. Call inside a write transaction. */
#ifndef GEAR_APPLY_H
#define GEAR_APPLY_H
#include "common/batch.h"
#include "daemon/store/prepack.h"
#include "daemon/store/writers.h"

struct message {
    const void *bytes;
    size_t size;
    struct prepack prepack; /* may be empty */
};

/* Stores the next batch of `writer`, as writers_find gave it, and brings *writer up to date.
 * False means that the batch is refused: none of it is stored, and if it belongs to an import,
 * that is deleted. Faults of the database stay in `db`, and come first. */
bool apply_batch(struct db *db, struct batch_reader *reader, struct chunk_codec *codec,
                 const struct message *message, struct writer *writer, struct error *err);

#endif
