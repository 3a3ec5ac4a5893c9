/* sequences: each writer's packets lean on those before, for defaults and for interned strings. */
#ifndef GEAR_PERFETTO_SEQUENCES_H
#define GEAR_PERFETTO_SEQUENCES_H
#include "clients/importer/perfetto/proto.h"
#include "clients/importer/trace/slices.h"

struct perfetto;

struct perfetto_sequence {
    uint32_t id;
    uint32_t generation; /* counts its clearings */
    bool seen;
    bool whole; /* no packet has been lost since it was last cleared */
    uint32_t default_clock;
    uint64_t default_track;

    /* Before tracks had descriptors, a sequence belonged to a thread. */
    int64_t pid, tid;
    uint64_t latest_us;
};

/* A low number is the field of InternedData that fills the table. */
enum perfetto_table {
    PERFETTO_CATEGORIES = 1,
    PERFETTO_EVENT_NAMES = 2,
    PERFETTO_ARGUMENT_NAMES = 3,
    PERFETTO_CONTEXTS = 23,
    PERFETTO_GPU_NAMES = 24,
    PERFETTO_ARGUMENT_TEXTS = 29,
    PERFETTO_COUNTER_SETS = 47,
    PERFETTO_KERNELS = 1000,
    PERFETTO_SET_COUNTERS = 1 << 30, /* those of all the sets */

    /* What older writers list once, for the whole trace */
    PERFETTO_OLD_COUNTERS,
    PERFETTO_OLD_QUEUES,
    PERFETTO_OLD_STAGES,
    PERFETTO_OLD_CONTEXTS,
};

/* Zero is empty. */
struct perfetto_sequences {
    struct dictionary ids, keys;
    struct perfetto_sequence *items;
    struct perfetto_entry *entries;
    size_t count, entry_count, entry_bytes;
};

/* Makes the packet's sequence the reader's, and takes its defaults and interned data. */
bool perfetto_enter_sequence(struct perfetto *reader, const struct proto *packet,
                             struct error *err);

/* Whether the packet leans on packets that are not in the file. */
bool perfetto_is_stranded(const struct perfetto *reader, const struct proto *packet);

bool perfetto_intern(struct perfetto *reader, enum perfetto_table table, uint64_t iid,
                     struct view bytes, struct error *err);

/* No bytes if there is no such entry. They live until the next packet. */
struct view perfetto_interned(struct perfetto *reader, enum perfetto_table table, uint64_t iid);

/* The same as a text of the trace. Only the names that slices use count towards its limit. */
bool perfetto_interned_text(struct perfetto *reader, enum perfetto_table table, uint64_t iid,
                            uint32_t *out, struct error *err);

void perfetto_sequences_free(struct perfetto_sequences *sequences);

#endif
