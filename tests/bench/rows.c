/* The daemon's peer: a row for each sample in SQLite, as durable, and with no socket in the way.
 * Prints the nanoseconds that it took.
 * Usage: tar -xzOf tests/data/h100.tar.gz | rows DATABASE SPANS */
#include <inttypes.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/bench/recorded.h"

enum {
    ROWS_IN_A_COMMIT = 100000, /* about what a full batch holds */
};

static void execute(sqlite3 *db, const char *sql)
{
    if (sqlite3_exec(db, sql, NULL, NULL, NULL) != SQLITE_OK)
        bench_fail(sqlite3_errmsg(db));
}

static void insert(sqlite3_stmt *statement, struct recorded_span span)
{
    sqlite3_bind_int64(statement, 1, span.pass);
    sqlite3_bind_int64(statement, 2, span.frame);
    sqlite3_bind_int64(statement, 3, span.start_ns);
    sqlite3_bind_int64(statement, 4, span.duration_ns);
    if (sqlite3_step(statement) != SQLITE_DONE || sqlite3_reset(statement) != SQLITE_OK)
        bench_fail(sqlite3_errmsg(sqlite3_db_handle(statement)));
}

int main(int argc, char **argv)
{
    sqlite3 *db;
    if (argc != 3 || sqlite3_open(argv[1], &db) != SQLITE_OK)
        bench_fail("it needs a new database and a number of spans");
    struct recorded recorded = recorded_read();
    /* No index, which is the fastest and smallest that rows can be. */
    execute(db, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;"
                "CREATE TABLE samples (series, frame, start_ns, duration_ns); BEGIN");
    sqlite3_stmt *statement;
    if (sqlite3_prepare_v2(db, "INSERT INTO samples VALUES (?, ?, ?, ?)", -1, &statement, NULL))
        bench_fail(sqlite3_errmsg(db));

    int64_t began_ns = gear_now();
    for (size_t i = 0, count = strtoul(argv[2], NULL, 10); i < count; i++) {
        insert(statement, recorded_at(&recorded, i));
        if ((i + 1) % ROWS_IN_A_COMMIT == 0)
            execute(db, "COMMIT; BEGIN");
    }
    execute(db, "COMMIT");
    printf("%" PRId64 "\n", gear_now() - began_ns);
    sqlite3_finalize(statement);
    sqlite3_close(db);
    free(recorded.spans);
    return 0;
}
