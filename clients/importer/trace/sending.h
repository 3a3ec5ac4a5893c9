/* sending: what the files of this folder share to turn a trace into samples. Not for readers. */
#ifndef GEAR_SENDING_H
#define GEAR_SENDING_H
#include "clients/importer/trace/slices.h"

#define TRACE_OUT_OF_RANGE "Skipped events more than 104 days from the rest"

enum mark_order {
    BY_TIME,    /* then as in the file */
    BY_NESTING, /* by start, with the longer slice first */
    BY_GROUP,   /* then by time */
};

/* In place, since one track may be most of the memory in use. */
void marks_sort(struct marks marks, enum mark_order order);

/* Turns begins into complete slices, drops the ends, and sorts by nesting. */
bool marks_pair(struct trace *trace, struct marks *marks, struct error *err);

/* Appends the name of the series' track. */
void trace_track_name(const struct trace *trace, const struct trace_track *track, bool user_timing,
                      struct buffer *out);

/* A series under `parent`, with `name` cleaned. */
bool trace_series(struct trace *trace, struct series_spec spec, struct view name, uint32_t *out,
                  struct error *err);

/* Takes times on the trace's clock. */
bool trace_sample(struct trace *trace, uint32_t series, int64_t start_ns, int64_t duration_ns,
                  struct error *err);

/* Remembers the series of each style under each parent. Set `trace`, and leave the rest zero. */
struct nester {
    struct trace *trace;
    struct dictionary keys;
    struct nest *nests;
    size_t nest_count;
};

/* Nests the paired marks of a track, or of one async group if `track` is NULL. Each mark's style
 * gives way to its place, which nester_send then needs. */
bool nester_place(struct nester *nester, struct marks marks, const uint32_t *track,
                  struct error *err);
bool nester_send(struct nester *nester, struct marks marks, struct error *err);
void nester_free(struct nester *nester);

int64_t stacks_earliest(const struct trace *trace); /* INT64_MAX if there are none */
bool stacks_send(struct trace *trace, struct error *err);
void stacks_free(struct trace *trace);

#endif
