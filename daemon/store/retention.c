#include "daemon/store/retention.h"

#include "common/model.h"
#include "common/system.h"
#include "common/units.h"
#include "daemon/analysis/summary.h"
#include "daemon/store/edit.h"
#include "daemon/store/summaries.h"

/* Ingest waits for one step at most. Giving space back rewrites as many bytes as were freed. */
enum {
    STEP_BYTES = 2 << 20,
    STEP_READINGS = 20000,
    ROW_BYTES = 1024, /* what finding and deleting a row counts as */
};

#define AT_REST "pinned = 0 AND status IN ('complete', 'interrupted')"

int64_t retention_dropped_at(struct db *db, int64_t run)
{
    int64_t at_ns =
        db_int(db, "SELECT samples_dropped_at_ns FROM runs WHERE id = ?", ARGS(sql_int(run)));
    return at_ns != 0 ? at_ns : TIME_UNKNOWN;
}

bool retention_has_samples(struct db *db, int64_t run, struct error *err)
{
    struct rows *row = db_query(db,
                                "SELECT uid, samples_dropped_at_ns FROM runs WHERE id = ? AND "
                                "samples_dropped_at_ns NOTNULL",
                                ARGS(sql_int(run)));
    return !db_next(db, row) ||
           error_of(err, ERROR_CONFLICT,
                    "the samples of run %s were dropped on %.10s to save space, and only its "
                    "summary is left; measure it again, or restore a backup. A pinned run keeps "
                    "its samples",
                    row_text(row, 0), timestamp_text(row_int(row, 1)).text);
}

bool retention_next(struct db *db, struct retention_walk *walk)
{
    struct rows *row =
        db_query(db,
                 "SELECT received_at_ns, id FROM runs INDEXED BY runs_by_age "
                 "WHERE (samples_dropped_at_ns IS NULL) = ?1 AND received_at_ns < ?2 "
                 "AND received_at_ns >= ?3 AND (received_at_ns > ?3 OR id > ?4) AND " AT_REST
                 " ORDER BY received_at_ns, id LIMIT 1",
                 ARGS(sql_int(walk->with_samples), sql_int(walk->before_ns), sql_int(walk->at_ns),
                      sql_int(walk->run)));
    if (!db_next(db, row))
        return false;
    walk->at_ns = row_int(row, 0);
    walk->run = row_int(row, 1);
    return true;
}

/* A silent writer could otherwise come back, and add to a run that is no longer all there. */
static void end_writers(struct db *db, int64_t run)
{
    db_run(db, "UPDATE writers SET status = 'interrupted' WHERE run = ? AND status = 'silent'",
           ARGS(sql_int(run)));
    db_run(db, "DELETE FROM writer_series WHERE writer IN (SELECT id FROM writers WHERE run = ?)",
           ARGS(sql_int(run)));
}

/* The new revision tells whoever is loading the run that its samples are going. */
static bool drop(struct db *db, int64_t run)
{
    if (!db_run(db,
                "UPDATE runs SET samples_dropped_at_ns = ?, frozen_analysis = ?, "
                "revision = revision + 1 WHERE id = ? AND samples_dropped_at_ns IS NULL "
                "AND " AT_REST,
                ARGS(sql_int(system_unix_ns()), sql_int(ANALYSIS_VERSION), sql_int(run))))
        return false;
    end_writers(db, run);
    db_run(db, "DELETE FROM layouts WHERE run = ?", ARGS(sql_int(run)));
    db_run(db, "UPDATE summaries SET overview = NULL, timeline = NULL WHERE run = ?",
           ARGS(sql_int(run)));
    db_run(db, "INSERT INTO removals (run) VALUES (?)", ARGS(sql_int(run)));
    return true;
}

bool retention_drop(struct db *db, int64_t run)
{
    return summaries_is_whole(db, run) && drop(db, run);
}

bool retention_hide(struct db *db, int64_t run)
{
    if (!drop(db, run))
        return false;
    edit_hide(db, run);
    return true;
}

/* Gives the bytes that it freed, or 0 if the run has no chunk left. */
static int64_t remove_chunk(struct db *db, int64_t run, int64_t *series)
{
    struct rows *row =
        db_query(db,
                 "SELECT c.id, s.id, length(packed) FROM series s JOIN chunks c "
                 "ON c.series = s.id WHERE run = ? AND s.id >= ? ORDER BY s.id LIMIT 1",
                 ARGS(sql_int(run), sql_int(*series)));
    if (!db_next(db, row))
        return 0;
    int64_t chunk = row_int(row, 0), bytes = ROW_BYTES + row_int(row, 2);
    *series = row_int(row, 1);
    db_next(db, row); /* ends the query, whose cursor would stand in the way of moving pages */
    db_run(db, "DELETE FROM chunks WHERE id = ?", ARGS(sql_int(chunk)));
    return bytes;
}

/* These two say whether they got to the end. */
static bool remove_chunks(struct db *db, int64_t run)
{
    int64_t series = db_int(db, "SELECT series FROM removals WHERE run = ?", ARGS(sql_int(run)));
    int64_t bytes = 1;
    for (int64_t freed = 0; bytes > 0 && freed < STEP_BYTES; freed += bytes)
        bytes = remove_chunk(db, run, &series);
    db_run(db, "UPDATE removals SET series = ? WHERE run = ?", ARGS(sql_int(series), sql_int(run)));
    return bytes == 0;
}

static bool remove_readings(struct db *db, int64_t run)
{
    return db_run(db,
                  "DELETE FROM readings WHERE run = ?1 AND start_ns <= (SELECT max(start_ns) FROM "
                  "(SELECT start_ns FROM readings WHERE run = ?1 ORDER BY 1 LIMIT ?2))",
                  ARGS(sql_int(run), sql_int(STEP_READINGS))) < STEP_READINGS;
}

bool retention_remove_some(struct db *db)
{
    int64_t run = db_int(db, "SELECT run FROM removals LIMIT 1", NULL);
    if (run == 0)
        return false;
    if (remove_chunks(db, run) && remove_readings(db, run))
        db_run(db, "DELETE FROM removals WHERE run = ?", ARGS(sql_int(run)));
    db_run(db, "PRAGMA incremental_vacuum", NULL);
    return db_int(db, "SELECT EXISTS (SELECT 1 FROM removals)", NULL);
}

bool retention_delete(struct db *db, int64_t run)
{
    bool may =
        db_int(db, "SELECT samples_dropped_at_ns NOTNULL AND pinned = 0 FROM runs WHERE id = ?",
               ARGS(sql_int(run)));
    if (may)
        edit_delete(db, run);
    return may;
}

/* Not 'optimize' or a forced 'merge': in SQLite 3.40, a thousand merges leave the index malformed.
 */
int64_t retention_compact_search(struct db *db)
{
    int64_t runs = db_int(db, "SELECT count(*) FROM runs", NULL);
    db_run(db, "INSERT INTO search (search) VALUES ('rebuild')", NULL);
    db_run(db, "PRAGMA incremental_vacuum", NULL);
    return runs;
}

int64_t retention_used_bytes(struct db *db)
{
    int64_t pages =
        db_int(db, "PRAGMA page_count", NULL) - db_int(db, "PRAGMA freelist_count", NULL);
    return pages * db_int(db, "PRAGMA page_size", NULL);
}

/* Of a row of runs. Rows, their index and half-empty pages add to what is stored. */
#define SAMPLE_BYTES                                                                               \
    "iif(samples_dropped_at_ns NOTNULL, 0, 48 * reading_count + "                                  \
    "(SELECT total(96 + length(packed) + min(length(packed), 4096)) "                              \
    " FROM series s JOIN chunks c ON c.series = s.id WHERE s.run = runs.id))"

int64_t retention_droppable_bytes(struct db *db)
{
    return db_int(db,
                  "SELECT total(" SAMPLE_BYTES ") FROM runs "
                  "WHERE pinned = 0 AND samples_dropped_at_ns IS NULL",
                  NULL);
}

int64_t retention_lasting_bytes(struct db *db)
{
    int64_t first_pages = db_int(db, "SELECT count(*) FROM sqlite_master WHERE rootpage", NULL);
    return first_pages * db_int(db, "PRAGMA page_size", NULL) +
           db_int(
               db,
               "SELECT total(8192 + " SAMPLE_BYTES " + "
               "(SELECT total(192 + 2 * length(name || track)) FROM series WHERE run = runs.id) + "
               "(SELECT total(256 + 1.25 * coalesce(length(CAST(source AS BLOB)), 0)) "
               " FROM shaders WHERE run = runs.id) + "
               "(SELECT total(length(digest) + length(document) + coalesce(length(overview), 0)"
               " + coalesce(length(timeline), 0)) FROM summaries WHERE run = runs.id)) "
               "FROM runs WHERE pinned = 1",
               NULL);
}
