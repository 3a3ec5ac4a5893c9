/* packing: gathers the columns of a run's short series in one block. Each alone is too small for
 * bulk to count, and together they can be gigabytes. */
#ifndef GEAR_PACKING_H
#define GEAR_PACKING_H
#include "daemon/analysis/run.h"
#include "daemon/store/chunks.h"

enum {
    PACKING_LEAST_BYTES = 1 << 20, /* of a run; less is not worth the copying */
};

size_t packing_size(struct chunk_order order); /* 0 unless it is short */

/* Moves its columns to `room`, which has that size. Without `has_frames`, that column is yet to be
 * written. */
void packing_move(struct series *series, bool has_frames, void *room);

#endif
