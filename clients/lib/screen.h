/* screen: turns what the host recorded into what the wire allows, so that one bad value cannot get
 * a whole batch refused. It keeps as much of an entry as is sound. Use from one thread. */
#ifndef GEAR_SCREEN_H
#define GEAR_SCREEN_H
#include "clients/lib/catalog.h"
#include "clients/lib/queue.h"

/* Fill in the first group and leave the rest zero. */
struct screen {
    struct catalog *catalog; /* is told of each kind of fault, once */
    int64_t origin_ns;       /* the host's clock at the run's start */

    uint64_t samples, readings; /* passed so far */
    unsigned faults;
};

/* Each mends the entry in place and counts its time from the run's start. False says to drop it.
 * `series` is NULL for a handle that the run does not have. */
bool screen_sample(struct screen *screen, const struct series_record *series, struct entry *entry);
bool screen_reading(struct screen *screen, const struct entry *entry, struct reading *out);

#endif
