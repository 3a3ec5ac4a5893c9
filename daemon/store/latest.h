/* latest: the figures that monitoring asks for, from tables alone. Call inside a transaction.
 * Faults stay in `db`. */
#ifndef GEAR_LATEST_H
#define GEAR_LATEST_H
#include "daemon/analysis/results.h"
#include "daemon/store/db.h"

struct store_counts {
    int64_t runs, active_writers;
    int64_t unsummarized; /* runs that have stopped, and wait for their summary */
    int64_t size_bytes;
};

void latest_count_runs(struct db *db, struct store_counts *out);

/* Fills a zeroed *out with the newest whole, clean and summarised run of each project, benchmark,
 * device, branch, variant and timing. Either filter may be NULL. Free it even after a fault. */
void latest_load(struct db *db, const char *project, const char *branch, struct results *out);
void latest_free(struct results *results);

#endif
