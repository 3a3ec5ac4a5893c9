/* histories: reads the runs of one line of commits, and keeps the steps that people have accepted.
 * Call inside a transaction. Faults stay in `db`, and the caller frees *out even after one. */
#ifndef GEAR_STORE_HISTORIES_H
#define GEAR_STORE_HISTORIES_H
#include "daemon/analysis/history/line.h"
#include "daemon/store/db.h"

enum {
    HISTORIES_MAX_LINES = 500,
};

/* NULL matches anything, and "none" the runs without that field. */
struct line_filter {
    const char *project, *benchmark, *branch, *variant;
    const char *device; /* an id, or the name of a GPU or a machine */
    int64_t run;        /* only the line of the run with this row; or 0 */
};

/* The likeliest to be wanted come first: a main branch, no variant, many commits. */
void histories_list(struct db *db, const struct line_filter *filter, size_t limit,
                    struct lines_found *out);

/* The newest run of the line before row `before` that lacks a current summary and has at most
 * `most_samples`. 0 if there is none. */
int64_t histories_next_stale(struct db *db, const struct history_line *line, int64_t before,
                             int64_t most_samples);

/* With a `state`, only the runs that were longest in it. */
void histories_load(struct db *db, const struct history_line *line, const char *state,
                    struct line_runs *out);

struct accepted_step {
    uint64_t series; /* its key */
    const char *from, *to, *note;
    bool slower;
};

/* It holds on every branch that has its commits. */
void histories_accept(struct db *db, const struct history_line *line,
                      const struct accepted_step *step);
void histories_withdraw(struct db *db, int64_t acceptance);

#endif
