/* prepack: the samples of a large batch, checked and packed ahead of its transaction. That is half
 * of the work of storing it and needs no database, so it can overlap the commit before. Any thread.
 */
#ifndef GEAR_PREPACK_H
#define GEAR_PREPACK_H
#include "daemon/store/chunks.h"

struct prepack {
    struct packed_chunk *chunks; /* one for each samples record, in order */
    size_t count;
};

/* Gives no chunks where they would not help: for a batch that is small, or faulty, or in small
 * records, or that sets its writer's clock, and when out of memory. */
struct prepack prepack_batch(const void *message, size_t size);
void prepack_free(struct prepack *prepack); /* leaves it empty */

#endif
