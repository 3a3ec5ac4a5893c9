/* leads: picks the index that a list of runs is read by. Each filter offers a lead, which gives the
 * runs that may match it, newest first, and the one that gives them most sparsely is followed.
 * SQLite cannot choose this, since it depends on the values. Call inside a transaction. */
#ifndef GEAR_LEADS_H
#define GEAR_LEADS_H
#include "common/buffer.h"
#include "daemon/store/db.h"

enum lead_kind {
    LEAD_NONE,
    LEAD_FACET,
    LEAD_SEARCH,
    LEAD_COMMIT,
};

/* Begin with only `until_ns` set, and free `text` at the end. */
struct lead {
    int64_t until_ns; /* the list holds no newer run */
    enum lead_kind kind;
    struct buffer text; /* KEY=VALUE; a phrase, as FTS5 takes it; or a commit */
    bool has_reach;
    int64_t reach_ns; /* how far back its first runs go */
};

/* These replace *best if their lead is better. One that the catalog lacks is passed over. */
void leads_offer_facet(struct db *db, const char *key, const char *value, struct lead *best);
void leads_offer_search(struct db *db, const char *words, struct lead *best);

/* Leads to the runs that share its first seven digits. No later offer replaces it. */
void leads_take_commit(struct db *db, const char *commit, struct lead *best);

#endif
