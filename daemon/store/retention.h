/* retention: drops the samples of runs, and keeps their summaries. Call inside a transaction.
 * `run` is the run's row. Faults stay in `db`. */
#ifndef GEAR_RETENTION_H
#define GEAR_RETENTION_H
#include "daemon/store/db.h"

/* Unix time, or TIME_UNKNOWN for a run that has its samples. */
int64_t retention_dropped_at(struct db *db, int64_t run);

/* Ask before reading a run's samples or readings, or changing what its summary is made from. */
bool retention_has_samples(struct db *db, int64_t run, struct error *err);

/* A walk, from the oldest on, over the runs that are not pinned and have stopped recording. */
struct retention_walk {
    bool with_samples;  /* those that have them, or those that do not */
    int64_t before_ns;  /* received before this */
    int64_t at_ns, run; /* where it stands; both start as 0 */
};

bool retention_next(struct db *db, struct retention_walk *walk);

/* From here on the run has no samples, though retention_remove_some has yet to free them. Does
 * nothing, and is false, if it is pinned or recording, or if its summary is missing, stale or
 * damaged. */
bool retention_drop(struct db *db, int64_t run);

/* The same for a run that is to be deleted. It needs no summary, since it is never seen again. */
bool retention_hide(struct db *db, int64_t run);

/* Frees a few megabytes of dropped samples. False once there are none. */
bool retention_remove_some(struct db *db);

/* Deletes a run whose samples were dropped, unless it is pinned. */
bool retention_delete(struct db *db, int64_t run);

/* Deleting a run makes the search index grow, by more than a small run frees. This gives that space
 * back, in a time that grows with the number of runs, which it returns. */
int64_t retention_compact_search(struct db *db);

int64_t retention_used_bytes(struct db *db);

/* Generous estimates, which read the row of each chunk that they count. The first is of the samples
 * and readings of runs that are not pinned. The second is of what no limit can free: the pinned
 * runs, and the empty tables. */
int64_t retention_droppable_bytes(struct db *db);
int64_t retention_lasting_bytes(struct db *db);

#endif
