/* db: one SQLite connection, with cached statements. Use from one thread at a time.
 *
 * Failure is sticky. After a statement fails, later calls do nothing and return 0, false or NULL
 * until the transaction ends. So a caller runs several statements, then asks db_ok once. */
#ifndef GEAR_DB_H
#define GEAR_DB_H
#include <stddef.h>
#include <stdint.h>

#include "common/error.h"

struct db;
struct rows;

void db_start(void); /* call before the first db_open, while no other thread uses SQLite */
bool db_open(const char *path, bool writable, struct db **out, struct error *err);

/* For reading a file that nobody is writing, with its log if it has one. It takes no lock, and
 * makes or changes no file, not even when it is closed. */
bool db_open_untouched(const char *path, bool has_log, struct db **out, struct error *err);
void db_close(struct db *db); /* accepts NULL */

bool db_ok(const struct db *db, struct error *err);
void db_fail(struct db *db, const struct error *cause); /* makes a fault of ours sticky too */
void db_damaged(struct db *db, const char *finding);    /* likewise, for data that cannot be */

/* Copies the pages of one snapshot into `to`, which is empty, and where faults stay. `stops` may be
 * NULL; it is asked every few megabytes. */
void db_copy(struct db *from, struct db *to, bool (*stops)(void));

/* Outside a transaction: folds the log into the file and shrinks both, as far as readers allow. */
void db_checkpoint(struct db *db, bool awaits_readers);

void db_release_memory(struct db *db); /* outside a transaction: drops its pages and statements */

/* Commits, unless something failed; then it rolls back and gives the cause. Either way the
 * connection is usable again. */
bool db_commit(struct db *db, struct error *err);
void db_rollback(struct db *db);

/* Values for a statement's parameters. Text and blobs are borrowed while it runs. */
struct sql_value {
    enum {
        SQL_END,
        SQL_NULL,
        SQL_INT,
        SQL_REAL,
        SQL_TEXT,
        SQL_BLOB,
    } type;
    int64_t integer; /* or a blob's size */
    double real;
    const void *bytes;
};

#define ARGS(...) ((const struct sql_value[]){__VA_ARGS__, {.type = SQL_END}})
struct sql_value sql_int(int64_t value);
struct sql_value sql_time(int64_t ns);       /* NULL for TIME_UNKNOWN */
struct sql_value sql_real(double value);     /* NULL for NAN */
struct sql_value sql_text(const char *text); /* NULL for NULL */
struct sql_value sql_blob(const void *bytes, size_t size);

void db_script(struct db *db, const char *sql); /* several statements, not cached */

/* `args` may be NULL. db_run gives the rows changed; db_int, the first value or else 0. */
int64_t db_run(struct db *db, const char *sql, const struct sql_value *args);
int64_t db_int(struct db *db, const char *sql, const struct sql_value *args);

/* Rows need no closing. They last until the same SQL runs again or the transaction ends. */
struct rows *db_query(struct db *db, const char *sql, const struct sql_value *args);
bool db_next(struct db *db, struct rows *rows);

/* Columns of the current row. Pointers last until db_next. */
int64_t row_int(struct rows *rows, int column);
int64_t row_time(struct rows *rows, int column);     /* TIME_UNKNOWN for NULL */
double row_real(struct rows *rows, int column);      /* NAN for NULL */
const char *row_text(struct rows *rows, int column); /* NULL for NULL */
const void *row_blob(struct rows *rows, int column, size_t *size);

/* These allocate, and fail the transaction when out of memory. */
char *db_copy_text(struct db *db, struct rows *rows, int column);
#define DB_PUSH(db, items, count) db_checked(db, ARRAY_PUSH(items, count))
void *db_checked(struct db *db, void *allocation);

#endif
