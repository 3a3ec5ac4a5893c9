#include "daemon/store/catalog.h"

#include "common/buffer.h"

#define SEARCH_ID "(at_ns & ~" CATALOG_RUN_BITS " | run)"
#define FACETS_IN(table) "SELECT value, at_ns, run FROM " table ", json_each(terms) WHERE run = ?1"

/* Only what differs is written, since each facet lies on a page of its own. */
static const char *const STEPS[] = {
    "DELETE FROM facets WHERE (term, at_ns, run) IN (SELECT * FROM ("
    " " FACETS_IN("catalog") " EXCEPT " FACETS_IN("catalog_source") "))",

    "DELETE FROM search WHERE rowid = (SELECT " SEARCH_ID " FROM catalog WHERE run = ?1)"
    " AND (rowid, words) IS NOT (SELECT " SEARCH_ID ", words FROM catalog_source WHERE run = ?1)",

    "INSERT INTO search (rowid, words) SELECT " SEARCH_ID ", words FROM catalog_source"
    " WHERE run = ?1 AND NOT EXISTS (SELECT 1 FROM search WHERE rowid = " SEARCH_ID ")",

    "DELETE FROM catalog WHERE run = ?1",

    "INSERT INTO catalog SELECT run, at_ns, line, project, benchmark, device, branch, variant,"
    " commit_key, commit_day, result_timing, steady_state, states, terms"
    " FROM catalog_source WHERE run = ?1",

    "INSERT OR IGNORE INTO facets " FACETS_IN("catalog"),

    "DELETE FROM unfiled WHERE run = ?1",
};

void catalog_file(struct db *db)
{
    for (int64_t run; (run = db_int(db, "SELECT run FROM unfiled", NULL)) != 0;) {
        for (size_t i = 0; i < COUNT_OF(STEPS); i++)
            db_run(db, STEPS[i], ARGS(sql_int(run)));
    }
}
