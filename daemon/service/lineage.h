/* lineage: the order of a branch's commits, as far as their runs tell it. The daemon has no git. */
#ifndef GEAR_LINEAGE_H
#define GEAR_LINEAGE_H
#include "daemon/service/shortlist.h"

/* A flawless run of the newest commit that has one, or NULL. Commits are ordered by committed_at,
 * else by their first run, and a child is always newer than its parent. */
const struct entry *lineage_newest(const struct shortlist *list);

/* Gives FLAW_NOT_EARLIER to the flawless runs of the commit of `run`, and, if `run` is on their
 * branch, to those of later commits. */
void lineage_keep_earlier(struct shortlist *list, const struct run_head *run, bool on_branch);

/* Follows parent_commit from `run` through the stored runs of its project, to the first commit
 * with a flawless run in the list. Gives that run and the steps taken, or NULL. Inside a read. */
const struct entry *lineage_nearest(struct db *db, const struct shortlist *list,
                                    const struct run_head *run, size_t *steps);

/* A flawless run at this commit, or NULL. */
const struct entry *lineage_at(const struct shortlist *list, const char *commit);

#endif
