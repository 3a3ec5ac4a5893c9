/* shortlist: the runs that a selector names, and what, if anything, rules each of them out.
 * Call inside a read. Faults stay in `db`. */
#ifndef GEAR_SHORTLIST_H
#define GEAR_SHORTLIST_H
#include "daemon/service/loans.h"

enum {
    SHORTLIST_MAX_RUNS = 1000, /* the newest */
    SEARCH_MAX_SCOPE = 24,
};

enum selector_kind {
    SELECT_WORD, /* any of the next four; not yet known which */
    SELECT_RUN,
    SELECT_BRANCH,
    SELECT_COMMIT,
    SELECT_VARIANT,
    SELECT_LATEST,
    SELECT_PINNED,
};

struct selector {
    enum selector_kind kind;
    const char *name; /* without a prefix such as "branch:" */
};

/* What is looked for. All is borrowed. */
struct search {
    struct selector selector;
    const struct run_head *like;  /* the run to be compared with, or NULL */
    const struct id_list *others; /* by their whole ids; never picked */
    const struct setting *scope;  /* filters, as lists take them */
    size_t scope_count;
    bool same_variant; /* a branch or a commit gives only runs of the variant of `like` */
    bool is_check;     /* nor does it give the repeats of `like` itself */
};

/* From the furthest miss to the nearest. */
enum flaw {
    FLAW_OTHER_SIDE,
    FLAW_BENCHMARK,
    FLAW_DEVICE,
    FLAW_VARIANT,
    FLAW_TIMING,
    FLAW_CONDITIONS,
    FLAW_INTERLEAVED,
    FLAW_DIRTY,
    FLAW_UNFINISHED,
    FLAW_NOT_EARLIER, /* also set by whoever orders the commits */
    FLAW_DROPPED,     /* retention took its samples */
    FLAW_NONE,
};

struct entry {
    struct run_head head; /* without its tags */
    enum flaw flaw;
};

struct shortlist {
    struct entry *entries; /* newest first */
    size_t count;
};

/* How far from `like` to look. */
enum reach {
    REACH_DEVICE,
    REACH_BENCHMARK, /* on any device */
    REACH_ALL,
};

/* Appends to *list, which starts as zero. */
void shortlist_load(struct db *db, const struct search *search, enum reach reach,
                    struct shortlist *list);
void shortlist_free(struct shortlist *list);

/* Whether the selector names any run at all, however flawed. */
bool shortlist_exists(struct db *db, const struct search *search);

/* The newest among the entries that miss by least. NULL if there are no entries. */
const struct entry *shortlist_best(const struct shortlist *list);

const char *head_commit(const struct run_head *head); /* or NULL */
bool head_is_dirty(const struct run_head *head);
bool heads_agree(const struct run_head *a, const struct run_head *b, enum field field);
bool heads_share_benchmark(const struct run_head *a, const struct run_head *b); /* and project */

#endif
