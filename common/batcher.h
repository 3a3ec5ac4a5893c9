/* batcher: packs one writer's records into numbered batches. Use from one thread at a time.
 * Freestanding: it neither allocates nor calls a library, so it also compiles to WebAssembly.
 * It does not check values; the daemon does. Bad UTF-8 is repaired, and long text is cut. */
#ifndef GEAR_BATCHER_H
#define GEAR_BATCHER_H
#include "common/record.h"

/* Takes one whole batch, which is borrowed for the call. False means that it was not taken. */
typedef bool batch_sink(void *context, const uint8_t *batch, size_t size);

/* Fill in the first group and leave the rest zero. */
struct batcher {
    uint8_t *memory; /* WIRE_MAX_MESSAGE_BYTES, which the caller owns */
    uint64_t run, writer;
    uint8_t flags; /* enum wire_flag */
    batch_sink *sink;
    void *context;

    uint32_t sequence; /* of the last batch that the sink took */
    size_t used;       /* bytes of records that wait for a flush */
};

/* Adds a record, first flushing if it might not fit. Any number of samples may be given; they are
 * split into records of WIRE_MAX_RECORD_SAMPLES. False if the sink failed: the waiting records are
 * then kept, and this one (or the rest of its samples) is not added. */
bool batcher_add(struct batcher *batcher, const struct record *record);

/* Hands what is waiting, if anything, to the sink. */
bool batcher_flush(struct batcher *batcher);

#endif
