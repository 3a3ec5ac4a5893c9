/* list: finds runs and devices, without reading any sample. Call inside a transaction. Faults stay
 * in `db`, and the caller frees the results even after one. */
#ifndef GEAR_LIST_H
#define GEAR_LIST_H
#include "common/fields.h"
#include "daemon/analysis/run.h"
#include "daemon/store/db.h"

enum {
    LIST_MAX_FILTERS = 32,
};

struct run_query {
    /* Keys: any field key; device, state, status, pinned; and q, which searches. All must match. */
    const struct setting *filters;
    size_t filter_count;
    const char *near_commit; /* NULL, or a commit whose first seven digits theirs must share */
    const char *cursor;      /* from an earlier page, or NULL */
    size_t limit;
};

struct run_page {
    int64_t *rows; /* newest first */
    size_t count;
    char next[48]; /* the cursor for the next page, or "" */
};

bool list_runs(struct db *db, const struct run_query *query, struct run_page *out,
               struct error *err);

/* The newest runs that have stopped recording and share this one's project, benchmark and device.
 * They include the run itself. There are none if it names no device, since it may then come from
 * any GPU. */
void list_history(struct db *db, const struct run_head *head, size_t limit, struct run_page *out);

/* The parent that some run of the project gives for this commit, or NULL. The caller frees it. */
char *list_parent_commit(struct db *db, const char *project, const char *commit);

/* From the run's latest summary; NAN without one. */
struct run_figures {
    double frames, gpu_per_frame_ns;
    bool interleaved;
};

struct run_figures list_run_figures(struct db *db, int64_t run);

/* That alone, and quicker. Until it is summarised, any run that has a column of arms counts. */
bool list_is_interleaved(struct db *db, int64_t run);

/* One label of a run's or a device's states: with its share of the run, or its number of runs. */
struct labelled {
    char *label;
    double amount;
};

struct labels {
    struct labelled *items; /* largest first */
    size_t count;
};

void list_run_states(struct db *db, int64_t run, struct labels *out);
void labels_free(struct labels *labels);

struct benchmark_entry {
    char *project, *benchmark;
    int64_t runs;
};

struct device_entry {
    int64_t row; /* 0 for the runs that name no device */
    char *gpu, *machine;
    int64_t runs, latest_at_ns;
    struct labels states;
    struct benchmark_entry *benchmarks;
    size_t benchmark_count;
};

struct device_list {
    struct device_entry *items; /* most recently used first */
    size_t count;
};

void list_devices(struct db *db, struct device_list *out);
void device_list_free(struct device_list *list);

#endif
