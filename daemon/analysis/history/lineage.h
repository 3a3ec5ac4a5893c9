/* lineage: gathers runs by commit, and puts the commits in order: by their time, or else that of
 * their first run, but always a parent before its child. */
#ifndef GEAR_LINEAGE_H
#define GEAR_LINEAGE_H
#include "daemon/analysis/digest.h"
#include "daemon/analysis/verdict/stays.h"

/* A run of known code. */
struct entry {
    struct past_run run;
    char *state; /* the label of the state that it was in longest, or NULL */
    struct stays stays;
};

struct commit {
    const char *id, *parent; /* the longest spelling seen; `parent` may be NULL */
    int64_t at_ns;
    bool dated;                   /* `at_ns` is the commit's own time, and not that of a run */
    const struct entry **entries; /* oldest first */
    size_t entry_count;
};

struct commits {
    struct commit *items; /* oldest first */
    size_t count;
};

/* Every entry names a commit. This reorders `entries`, into which the commits then point. They live
 * in `pool`. False when out of memory. */
bool lineage_order(const struct entry **entries, size_t count, struct pool *pool,
                   struct commits *out);

bool lineage_is_same(const char *one, const char *other); /* field_same_commit, but quicker */
size_t lineage_find(const struct commits *commits, const char *id); /* or `count` */

#endif
