#include "daemon/store/purge.h"

#include <stdio.h>
#include <stdlib.h>

#include "daemon/store/edit.h"
#include "daemon/store/load.h"

/* Each makes a step write about a megabyte. */
enum {
    STEP_CHUNKS = 128,
    STEP_READINGS = 20000,
    STEP_SERIES = 1000,
    STEP_SHADERS = 128,
    STEP_MOVED_BYTES = 1 << 20,
};

/* A run is looked up in the transaction that changes it, as a row's number can be used again. */
typedef bool finder(struct db *db, const char *id, int64_t *run, struct error *err);

static bool find_exactly(struct db *db, const char *id, int64_t *run, struct error *err)
{
    *run = db_int(db, "SELECT id FROM runs WHERE uid = ?", ARGS(sql_text(id)));
    return db_ok(db, err);
}

static bool delete_at_once(struct store *store, finder *find, const char *id, struct error *err)
{
    int64_t run;
    struct db *db = store_write(store);
    if (!find(db, id, &run, err)) {
        store_rollback(store);
        return false;
    }
    edit_delete(db, run);
    return store_commit(store, err);
}

static bool hide(struct store *store, finder *find, const char *id, int64_t *run, struct error *err)
{
    struct db *db = store_write_to_free(store);
    if (!find(db, id, run, err)) {
        store_rollback(store);
        return false;
    }
    edit_hide(db, *run);
    return store_commit(store, err);
}

static bool shrink_a_little(struct db *db)
{
    int64_t page_bytes = db_int(db, "PRAGMA page_size", NULL);
    int64_t unused = db_int(db, "PRAGMA freelist_count", NULL);
    if (unused == 0 || page_bytes == 0)
        return false;
    char sql[64];
    snprintf(sql, sizeof sql, "PRAGMA incremental_vacuum(%d)",
             (int)(STEP_MOVED_BYTES / page_bytes));
    db_script(db, sql);
    return db_int(db, "PRAGMA freelist_count", NULL) < unused;
}

static bool delete_a_little(struct db *db, int64_t run)
{
    return db_run(db,
                  "DELETE FROM chunks WHERE id IN (SELECT c.id FROM series s "
                  "JOIN chunks c ON c.series = s.id WHERE s.run = ? LIMIT ?)",
                  ARGS(sql_int(run), sql_int(STEP_CHUNKS))) ||
           db_run(db,
                  "DELETE FROM readings WHERE run = ?1 AND start_ns IN "
                  "(SELECT start_ns FROM readings WHERE run = ?1 LIMIT ?2)",
                  ARGS(sql_int(run), sql_int(STEP_READINGS))) ||
           db_run(db,
                  "DELETE FROM series WHERE id IN (SELECT id FROM series WHERE run = ? LIMIT ?)",
                  ARGS(sql_int(run), sql_int(STEP_SERIES))) ||
           db_run(db,
                  "DELETE FROM shaders WHERE id IN (SELECT id FROM shaders WHERE run = ? LIMIT ?)",
                  ARGS(sql_int(run), sql_int(STEP_SHADERS)));
}

static bool delete_in_steps(struct store *store, finder *find, const char *id, struct error *err)
{
    int64_t run;
    if (!hide(store, find, id, &run, err))
        return false;
    for (bool more = true; more;) {
        struct db *db = store_write_to_free(store);
        more = shrink_a_little(db) || delete_a_little(db, run);
        if (!more)
            edit_delete(db, run);
        if (!store_commit(store, err))
            return error_at(err, "the run is gone, but not all of its space is free");
    }
    return true;
}

static bool purge(struct store *store, finder *find, const char *id, struct error *err)
{
    return (store_check_room(store, err) && delete_at_once(store, find, id, err)) ||
           (err->kind == ERROR_BUSY && delete_in_steps(store, find, id, err));
}

bool purge_run(struct store *store, const char *id, struct error *err)
{
    return purge(store, load_find_run, id, err);
}

bool purge_import(struct store *store, const char *id, struct error *err)
{
    return purge(store, find_exactly, id, err);
}

static bool find_hidden(struct store *store, const char *id, char **found, struct error *err)
{
    struct db *db;
    if (!store_read(store, &db, err))
        return false;
    struct rows *row =
        db_query(db, "SELECT uid FROM runs WHERE status = 'importing' AND uid = coalesce(?, uid)",
                 ARGS(sql_text(id)));
    *found = db_next(db, row) ? db_copy_text(db, row, 0) : NULL;
    return store_end_read(store, db, err);
}

bool purge_hidden(struct store *store, const char *id, struct error *err)
{
    for (;;) {
        char *found = NULL;
        bool ok =
            find_hidden(store, id, &found, err) && (!found || purge_import(store, found, err));
        bool more = ok && found;
        free(found);
        if (!more)
            return ok;
    }
}
