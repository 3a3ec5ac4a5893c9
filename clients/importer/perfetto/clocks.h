/* clocks: brings times from a trace's many clocks onto one, by the snapshots read so far. */
#ifndef GEAR_PERFETTO_CLOCKS_H
#define GEAR_PERFETTO_CLOCKS_H
#include "clients/importer/core/dictionary.h"

enum {
    PERFETTO_REALTIME = 1,
    PERFETTO_MONOTONIC = 3,
    PERFETTO_MONOTONIC_RAW = 5,
    PERFETTO_BOOTTIME = 6,
};

/* Zero is empty. */
struct perfetto_clocks {
    uint32_t main;    /* the trace's clock; 0 until a snapshot or an event settles it */
    uint32_t primary; /* the one that a snapshot declared, or 0 */
    struct dictionary keys;
    struct perfetto_clock *items;
    size_t count, link_count;
    int64_t untied_count; /* times that were taken as they stood, for want of a snapshot */
    uint64_t untied;      /* a bit for each clock of such times */
};

/* Whether the id means another clock on each sequence. */
static inline bool perfetto_clock_is_own(uint32_t id)
{
    return id >= 64 && id < 128;
}

struct perfetto_clock_id {
    uint32_t sequence, id;
};

/* The clock of a packet that names none. */
static inline uint32_t perfetto_clocks_default(const struct perfetto_clocks *clocks)
{
    return clocks->primary ? clocks->primary : PERFETTO_BOOTTIME;
}

bool perfetto_clocks_snapshot(struct perfetto_clocks *clocks, uint32_t sequence,
                              struct view snapshot, struct error *err);

/* Call it for every packet with a timestamp, in order: an incremental clock sums them. */
uint64_t perfetto_clocks_advance(struct perfetto_clocks *clocks, struct perfetto_clock_id id,
                                 uint64_t timestamp);

/* False if the clock is a sequence's own and has had no snapshot. */
bool perfetto_clocks_convert(struct perfetto_clocks *clocks, struct perfetto_clock_id id,
                             uint64_t timestamp, int64_t *time_ns);

/* Unix time minus the trace's time, or TIME_UNKNOWN. */
int64_t perfetto_clocks_unix_offset(const struct perfetto_clocks *clocks);

void perfetto_clocks_free(struct perfetto_clocks *clocks);

#endif
