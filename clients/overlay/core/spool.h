/* spool: one writer's batches, back to back, as a .gear file holds them. Acknowledged ones stay
 * until their room is needed, so that a run of ordinary length can still be saved whole. */
#ifndef GEAR_OVERLAY_SPOOL_H
#define GEAR_OVERLAY_SPOOL_H
#include "clients/overlay/core/core.h"

enum {
    SPOOL_MOST_AT_ONCE = 256
}; /* the daemon limits the batches of one request */

/* Fill in the first group and leave the rest zero. */
struct spool {
    uint8_t *memory;
    size_t capacity_bytes;

    size_t used_bytes;
    size_t stored_bytes; /* the acknowledged batches, which come first */
    uint32_t stored;     /* the sequence of the last of those */
    bool trimmed;        /* some of them are gone */
};

/* What can still be added without an acknowledgement. */
size_t spool_room(const struct spool *spool);

/* A batch_sink. False if there is no room. */
bool spool_add(void *context, const uint8_t *batch, size_t size);

/* Notes that the daemon has every batch up to `sequence`. False if it had more before. */
bool spool_acknowledge(struct spool *spool, uint32_t sequence);

/* The size of the first unacknowledged batches that together fit in `most_bytes`, and of no more
 * than SPOOL_MOST_AT_ONCE. */
size_t spool_waiting(const struct spool *spool, size_t most_bytes);

#endif
