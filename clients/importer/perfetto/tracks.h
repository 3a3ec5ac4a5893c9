/* tracks: who is who. Events may come before the packets that describe their tracks, threads and
 * processes, so the trace's tracks get their names and owners only at the end. */
#ifndef GEAR_PERFETTO_TRACKS_H
#define GEAR_PERFETTO_TRACKS_H
#include "clients/importer/trace/slices.h"

enum perfetto_row {
    PERFETTO_ROW_TRACK,  /* its id is the uuid of a track descriptor */
    PERFETTO_ROW_THREAD, /* a thread id */
    PERFETTO_ROW_ASYNC,  /* a process id */
    PERFETTO_ROW_WRITER, /* a process id and a thread id, for events that name no track */
};

/* A time, and what it was worked out from. */
struct perfetto_stamp {
    int64_t time_ns;
    uint32_t sequence, generation, clock;
};

/* Whatever is unknown is 0. */
struct perfetto_row_facts {
    uint64_t parent; /* a uuid */
    int64_t pid, tid;
    uint32_t name;   /* a text */
    uint32_t track;  /* the trace's, plus 1, once it has had an event */
    uint32_t sensor; /* plus 1, if it is a counter of the GPU's state */
    bool is_thread;
    struct perfetto_stamp latest; /* of a begin or an end */
};

/* Zero is empty. */
struct perfetto_tracks {
    struct dictionary keys;
    struct perfetto_row_facts *rows;
    size_t count;
    bool of_browser; /* Chrome described some of them */
};

/* Finds the row, or adds it. The pointer lives until the next call that may add one. */
bool perfetto_row(struct perfetto_tracks *tracks, enum perfetto_row kind, uint64_t id,
                  struct perfetto_row_facts **out, struct error *err);

bool perfetto_writer_row(struct perfetto_tracks *tracks, int64_t pid, int64_t tid,
                         struct perfetto_row_facts **out, struct error *err);

bool perfetto_row_track(struct perfetto_tracks *tracks, struct perfetto_row_facts *row,
                        struct trace *trace, uint32_t *out, struct error *err);

/* The track for a process's async slices. */
bool perfetto_async_track(struct perfetto_tracks *tracks, int64_t pid, struct trace *trace,
                          uint32_t *out, struct error *err);

/* The row's process id, or that of its nearest ancestor with one, or 0. */
int64_t perfetto_row_pid(const struct perfetto_tracks *tracks,
                         const struct perfetto_row_facts *row);

bool perfetto_tracks_settle(struct perfetto_tracks *tracks, struct trace *trace, struct error *err);
void perfetto_tracks_free(struct perfetto_tracks *tracks);

/* Folds bytes into the number by which an async slice's begin finds its end. */
int64_t perfetto_group(int64_t so_far, struct view bytes);

#endif
