#include "daemon/store/db.h"

#include <errno.h>
#include <math.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>

#include "common/buffer.h"
#include "common/model.h"
#include "daemon/store/room.h"

enum {
    KEPT_STATEMENTS = 150, /* filters make SQL of many shapes, so the cache needs a bound */
    BUSY_TIMEOUT_MS = 5000,
    COPY_STEP_PAGES = 1024,
};

struct rows {
    sqlite3_stmt *statement;
    size_t sql_size;
    struct rows *next; /* in the cache */
};

struct db {
    sqlite3 *sqlite;
    struct rows *cache;
    size_t cache_count;
    bool failed;
    struct error cause;
};

void db_fail(struct db *db, const struct error *cause)
{
    if (!db->failed)
        db->cause = *cause;
    db->failed = true;
}

void db_damaged(struct db *db, const char *finding)
{
    struct error err;
    error_set(&err, "the database is damaged (%.200s); keep it, and restore a backup in its place",
              finding);
    db_fail(db, &err);
}

/* SQLite calls it an I/O error when a quota is used up, or when the log's index cannot grow. */
static bool lacks_space(struct db *db, int code)
{
    bool of_system = code == SQLITE_IOERR || code == SQLITE_CANTOPEN;
    int cause = of_system ? sqlite3_system_errno(db->sqlite) : 0;
    return code == SQLITE_FULL || cause == ENOSPC || cause == EDQUOT;
}

static bool check(struct db *db, int code)
{
    if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE)
        return true;
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB) {
        db_damaged(db, sqlite3_errmsg(db->sqlite));
        return false;
    }
    struct error err;
    if (lacks_space(db, code))
        room_explain(ENOSPC, "", &err);
    else if (code == SQLITE_BUSY)
        error_of(&err, ERROR_BUSY, "another program has locked the database; close it there");
    else
        error_set(&err, "database error: %s", sqlite3_errmsg(db->sqlite));
    db_fail(db, &err);
    return false;
}

bool db_ok(const struct db *db, struct error *err)
{
    if (db->failed)
        *err = db->cause;
    return !db->failed;
}

/* Counting its memory makes SQLite take one lock, for all threads, on every allocation. */
void db_start(void)
{
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
}

static bool open_as(const char *path, int mode, struct db **out, struct error *err)
{
    struct db *db = calloc(1, sizeof *db);
    if (!db)
        return error_memory(err);
    if (check(db, sqlite3_open_v2(path, &db->sqlite, mode | SQLITE_OPEN_NOMUTEX, NULL))) {
        sqlite3_busy_timeout(db->sqlite, BUSY_TIMEOUT_MS);
        /* Otherwise a misspelt "column" would quietly be a string. */
        sqlite3_db_config(db->sqlite, SQLITE_DBCONFIG_DQS_DML, 0, NULL);
    }
    if (!db_ok(db, err)) {
        db_close(db);
        return false;
    }
    *out = db;
    return true;
}

bool db_open(const char *path, bool writable, struct db **out, struct error *err)
{
    int mode = writable ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READONLY;
    return open_as(path, mode, out, err);
}

/* A plain reader makes a -wal and a -shm file. An immutable one does not, but is blind to a log.
 * An exclusive one keeps the log's index in memory, and can be read-only where locks do nothing. */
bool db_open_untouched(const char *path, bool has_log, struct db **out, struct error *err)
{
    struct buffer uri = {0};
    buffer_print(&uri, "file:");
    for (const char *c = path; *c; c++)
        buffer_print(&uri, "%%%02x", (unsigned char)*c);
    buffer_print(&uri, "?%s", has_log ? "vfs=unix-none" : "immutable=1");
    bool ok = (!uri.failed || error_memory(err)) &&
              open_as(uri.bytes, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, out, err);
    buffer_free(&uri);
    if (ok) {
        sqlite3_db_config((*out)->sqlite, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
        db_script(*out, "PRAGMA main.locking_mode = EXCLUSIVE");
    }
    return ok;
}

/* Without a transaction of our own, each commit by another would start the copy again. */
void db_copy(struct db *from, struct db *to, bool (*stops)(void))
{
    db_script(from, "BEGIN; SELECT 1 FROM sqlite_master LIMIT 1");
    sqlite3_backup *backup = sqlite3_backup_init(to->sqlite, "main", from->sqlite, "main");
    int code = backup ? SQLITE_OK : sqlite3_errcode(to->sqlite);
    while (code == SQLITE_OK)
        code = stops && stops() ? SQLITE_INTERRUPT : sqlite3_backup_step(backup, COPY_STEP_PAGES);
    sqlite3_backup_finish(backup);
    struct error err;
    if (!db_commit(from, &err))
        db_fail(to, &err);
    if (code == SQLITE_FULL || code == SQLITE_INTERRUPT) {
        error_set(&err, "%s", code == SQLITE_FULL ? "the disk has no room for it" : "interrupted");
        db_fail(to, &err);
    }
    check(to, code);
}

void db_checkpoint(struct db *db, bool awaits_readers)
{
    sqlite3_busy_timeout(db->sqlite, awaits_readers ? BUSY_TIMEOUT_MS : 0);
    sqlite3_wal_checkpoint_v2(db->sqlite, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    sqlite3_busy_timeout(db->sqlite, BUSY_TIMEOUT_MS);
}

static void empty_cache(struct db *db)
{
    while (db->cache) {
        struct rows *rows = db->cache;
        db->cache = rows->next;
        sqlite3_finalize(rows->statement);
        free(rows);
    }
    db->cache_count = 0;
}

void db_release_memory(struct db *db)
{
    empty_cache(db);
    sqlite3_db_release_memory(db->sqlite);
}

void db_close(struct db *db)
{
    if (!db)
        return;
    empty_cache(db);
    sqlite3_close(db->sqlite);
    free(db);
}

/* A statement that is left in mid-step would hold its snapshot, and so starve checkpoints. */
static void release_statements(struct db *db)
{
    for (const struct rows *rows = db->cache; rows; rows = rows->next)
        sqlite3_reset(rows->statement);
    if (db->cache_count > KEPT_STATEMENTS)
        empty_cache(db);
}

void db_rollback(struct db *db)
{
    release_statements(db);
    if (!sqlite3_get_autocommit(db->sqlite)) /* some faults have rolled it back already */
        sqlite3_exec(db->sqlite, "ROLLBACK", NULL, NULL, NULL);
    db->failed = false;
}

bool db_commit(struct db *db, struct error *err)
{
    release_statements(db);
    db_run(db, "COMMIT", NULL);
    if (db_ok(db, err))
        return true;
    db_rollback(db);
    return false;
}

struct sql_value sql_int(int64_t value)
{
    return (struct sql_value){.type = SQL_INT, .integer = value};
}

struct sql_value sql_time(int64_t ns)
{
    return (struct sql_value){.type = ns == TIME_UNKNOWN ? SQL_NULL : SQL_INT, .integer = ns};
}

struct sql_value sql_real(double value)
{
    return (struct sql_value){.type = isnan(value) ? SQL_NULL : SQL_REAL, .real = value};
}

struct sql_value sql_text(const char *text)
{
    return (struct sql_value){.type = text ? SQL_TEXT : SQL_NULL, .bytes = text};
}

struct sql_value sql_blob(const void *bytes, size_t size)
{
    return (struct sql_value){
        .type = SQL_BLOB, .bytes = bytes ? bytes : "", .integer = (int64_t)size};
}

static int bind(sqlite3_stmt *statement, int index, const struct sql_value *value)
{
    switch (value->type) {
    case SQL_INT:
        return sqlite3_bind_int64(statement, index, value->integer);
    case SQL_REAL:
        return sqlite3_bind_double(statement, index, value->real);
    case SQL_TEXT:
        return sqlite3_bind_text(statement, index, value->bytes, -1, SQLITE_STATIC);
    case SQL_BLOB:
        return sqlite3_bind_blob64(statement, index, value->bytes, (uint64_t)value->integer,
                                   SQLITE_STATIC);
    default:
        return sqlite3_bind_null(statement, index);
    }
}

static struct rows *prepare(struct db *db, const char *sql)
{
    size_t size = strlen(sql);
    for (struct rows *rows = db->cache; rows; rows = rows->next) {
        if (rows->sql_size == size && memcmp(sqlite3_sql(rows->statement), sql, size) == 0)
            return rows;
    }

    sqlite3_stmt *statement;
    if (!check(db, sqlite3_prepare_v2(db->sqlite, sql, -1, &statement, NULL)))
        return NULL;
    struct rows *rows = db_checked(db, malloc(sizeof *rows));
    if (!rows) {
        sqlite3_finalize(statement);
        return NULL;
    }
    *rows = (struct rows){statement, size, db->cache};
    db->cache_count++;
    return db->cache = rows;
}

struct rows *db_query(struct db *db, const char *sql, const struct sql_value *args)
{
    struct rows *rows = db->failed ? NULL : prepare(db, sql);
    if (!rows)
        return NULL;
    sqlite3_reset(rows->statement);
    for (int i = 0; args && args[i].type != SQL_END; i++)
        check(db, bind(rows->statement, i + 1, &args[i]));
    return rows;
}

bool db_next(struct db *db, struct rows *rows)
{
    if (db->failed || !rows)
        return false;
    int code = sqlite3_step(rows->statement);
    check(db, code);
    return code == SQLITE_ROW;
}

void db_script(struct db *db, const char *sql)
{
    if (!db->failed)
        check(db, sqlite3_exec(db->sqlite, sql, NULL, NULL, NULL));
}

int64_t db_int(struct db *db, const char *sql, const struct sql_value *args)
{
    struct rows *rows = db_query(db, sql, args);
    if (!db_next(db, rows))
        return 0;
    int64_t value = row_int(rows, 0);
    return check(db, sqlite3_reset(rows->statement)) ? value : 0;
}

int64_t db_run(struct db *db, const char *sql, const struct sql_value *args)
{
    struct rows *rows = db_query(db, sql, args);
    while (db_next(db, rows))
        continue;
    return db->failed ? 0 : sqlite3_changes(db->sqlite);
}

static bool is_null(struct rows *rows, int column)
{
    return sqlite3_column_type(rows->statement, column) == SQLITE_NULL;
}

int64_t row_int(struct rows *rows, int column)
{
    return sqlite3_column_int64(rows->statement, column);
}

int64_t row_time(struct rows *rows, int column)
{
    return is_null(rows, column) ? TIME_UNKNOWN : row_int(rows, column);
}

double row_real(struct rows *rows, int column)
{
    return is_null(rows, column) ? (double)NAN : sqlite3_column_double(rows->statement, column);
}

const char *row_text(struct rows *rows, int column)
{
    return (const char *)sqlite3_column_text(rows->statement, column);
}

const void *row_blob(struct rows *rows, int column, size_t *size)
{
    const void *bytes = sqlite3_column_blob(rows->statement, column);
    *size = (size_t)sqlite3_column_bytes(rows->statement, column);
    return bytes;
}

void *db_checked(struct db *db, void *allocation)
{
    if (!allocation) {
        struct error err;
        error_memory(&err);
        db_fail(db, &err);
    }
    return allocation;
}

char *db_copy_text(struct db *db, struct rows *rows, int column)
{
    if (is_null(rows, column))
        return NULL;
    const char *text = row_text(rows, column);
    return db_checked(db, text ? strdup(text) : NULL);
}
