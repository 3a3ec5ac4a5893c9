/* summaries: keeps what the analysis made of each run, so that it is made once. Call inside a
 * transaction. `run` is the run's row. Faults stay in `db`. */
#ifndef GEAR_SUMMARIES_H
#define GEAR_SUMMARIES_H
#include "daemon/analysis/summary.h"
#include "daemon/store/db.h"

/* Call at start: if another ANALYSIS_VERSION made the summaries, they all become stale. */
void summaries_check_version(struct db *db);

struct layout;

/* What is stored beside the figures. Only other layers read the bytes. */
struct summary_extras {
    const struct buffer *document, *digest;
    const struct buffer *overview, *timeline; /* may be empty */
    const struct layout *layout;              /* may be NULL */
};

/* Does nothing if the run has been deleted since. */
void summaries_save(struct db *db, const struct run *run, const struct summary *summary,
                    struct summary_extras extras);

bool summaries_is_current(struct db *db, int64_t run);
bool summaries_is_whole(struct db *db, int64_t run); /* current, and passes its checksums */

/* These append to `out`. False unless the summary describes the run as it is now; or, with
 * `may_lag`, as it was, if it is still recording. The document is also refused if it or the digest
 * is damaged, so that both are made anew. Otherwise a damaged digest is a fault. */
bool summaries_load_document(struct db *db, int64_t run, bool may_lag, struct buffer *out);
bool summaries_load_overview(struct db *db, int64_t run, struct buffer *out);
bool summaries_load_timeline(struct db *db, int64_t run, struct buffer *out);
bool summaries_load_digest(struct db *db, int64_t run, struct buffer *out);

/* Fails at the first damaged summary that cannot be made again, since its samples were dropped. */
void summaries_check_frozen(struct db *db);

/* The newest run before row `before` that has stopped recording, lacks a current summary, and has
 * at most `most_samples`. 0 if there is none. */
int64_t summaries_next_stale(struct db *db, int64_t before, int64_t most_samples);

#endif
