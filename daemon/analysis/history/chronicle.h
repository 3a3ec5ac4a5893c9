/* chronicle: how each series of a benchmark has fared over commits, at equal state, and where it
 * stepped. It reads digests alone. Deterministic; any thread. */
#ifndef GEAR_CHRONICLE_H
#define GEAR_CHRONICLE_H
#include "daemon/analysis/history/forks.h"
#include "daemon/analysis/history/steps.h"

enum {
    CHRONICLE_MAX_RUNS = 2000, /* the newest */
};

#define CHRONICLE_TOTAL SIZE_MAX /* in the place of a series' index: the frame's GPU time */

/* The history of one series. */
struct strand {
    uint64_t key;
    size_t series; /* its index in the outline */
    double threshold;
    bool ignored;
    struct point *points; /* for the commits at which it was measured */
    size_t point_count;
    struct steps steps;
};

/* That someone has accepted a step of one series between two commits. */
struct acceptance {
    int64_t row, accepted_at_ns;
    uint64_t series; /* its key */
    char *from, *to, *note;
    bool slower;
};

/* Zero is empty. It borrows from the entries and the outline. */
struct chronicle {
    struct pool pool;
    struct commits commits;
    const struct entry *reference; /* costs are given for the state that this run was in */
    const struct entry *unlike;    /* the newest of the runs left out for their set-up, or NULL */
    size_t unlike_count;
    struct replaced replaced;

    const struct run *outline;
    struct strand *strands; /* the total, then the outline's order */
    size_t strand_count;
};

/* The first stage takes the runs, newest first and at least one, and keeps those with one set-up:
 * conditions, timing and instruments. That is the set-up of the run with row `like`, or else the
 * commonest of the last few. False when out of memory. */
bool chronicle_open(const struct entry *entries, size_t count, int64_t like,
                    struct chronicle *chronicle);

const struct entry *chronicle_newest(const struct chronicle *chronicle);

/* The second follows the series of that newest run's outline, under the rules of its config.
 * `threshold` replaces the default unless it is NAN. */
bool chronicle_follow(struct chronicle *chronicle, const struct run *outline, double threshold);

void chronicle_free(struct chronicle *chronicle);

const struct commit *chronicle_commit(const struct chronicle *chronicle,
                                      const struct strand *strand, size_t point);

/* Later runs can move a step's range a little, and it stays accepted. */
bool chronicle_accepts(const struct chronicle *chronicle, const struct acceptance *acceptance,
                       const struct strand *strand, const struct step *step);

#endif
