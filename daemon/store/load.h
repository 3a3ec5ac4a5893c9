/* load: reads runs into memory. Call inside a transaction. `run` is the run's row. Faults stay in
 * `db`, and the caller frees what it asked for even after one. */
#ifndef GEAR_LOAD_H
#define GEAR_LOAD_H
#include "daemon/analysis/run.h"
#include "daemon/store/db.h"

/* Takes a run's id, or its first four or more digits if no other run starts with them. */
bool load_find_run(struct db *db, const char *id, int64_t *run, struct error *err);

void load_head(struct db *db, int64_t run, struct run_head *out);
void load_head_untagged(struct db *db, int64_t run, struct run_head *out); /* a query less */

/* Everything but the samples, the readings and the shaders. */
void load_outline(struct db *db, int64_t run, struct run *out);

/* These add to an outline. */
void load_readings(struct db *db, struct run *run);
void load_shaders(struct db *db, struct run *run);

void load_warnings(struct db *db, struct run *run); /* needs only the head */

/* Adds the series in a row that starts with id, parent, kind, track, name and flags. Ids ascend. */
void load_series_row(struct db *db, struct rows *row, struct run *run);

#endif
