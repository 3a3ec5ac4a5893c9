/* screen: turns what the host recorded into what the wire allows, so that one bad value cannot get
 * a whole batch refused. It keeps as much of an entry as is sound. Use from one thread. */
#ifndef GEAR_SCREEN_H
#define GEAR_SCREEN_H
#include "clients/lib/catalog.h"
#include "clients/lib/queue.h"

/* Half of the wire's range. The rest is for the daemon's shift between two writers' clocks. */
#define SCREEN_MOST_TIME_NS (MODEL_MAX_VALUE / 2)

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

/* Does what screen_sample does, in a few instructions, for a sample with a start and a frame that
 * needs no mending. It leaves any other alone, and returns false. */
static inline bool screen_sound_sample(struct screen *screen, const struct series_record *series,
                                       struct entry *entry)
{
    int64_t since_ns;
    if ((uint64_t)(entry->duration_ns | entry->frame) > MODEL_MAX_VALUE ||
        entry->label.arm > GEAR_MODIFIED || series->flags & SERIES_OWN_CLOCK ||
        entry->start_ns == TIME_UNKNOWN || screen->samples == MODEL_MAX_SAMPLES ||
        __builtin_sub_overflow(entry->start_ns, screen->origin_ns, &since_ns) ||
        since_ns < -SCREEN_MOST_TIME_NS || since_ns > SCREEN_MOST_TIME_NS)
        return false;
    entry->start_ns = since_ns;
    screen->samples++;
    return true;
}

#endif
