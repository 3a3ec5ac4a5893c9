#include "daemon/store/inspect.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/buffer.h"
#include "common/system.h"
#include "daemon/store/migrate.h"

/* Of SQLite's file format. */
static const char MAGIC[] = "SQLite format 3";
enum {
    HEADER_BYTES = 100,
    AT_WRITE_VERSION = 18, /* the one for reading follows */
    VERSION_WITHOUT_LOG = 1,
    VERSION_WITH_LOG = 2,
};

static int64_t size_of(const char *path, const char *suffix)
{
    char name[PATH_MAX + 8];
    snprintf(name, sizeof name, "%s%s", path, suffix);
    struct stat status;
    return stat(name, &status) == 0 ? status.st_size : 0;
}

static bool read_header(const char *path, char *header, size_t *got, struct error *err)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status;
    bool ok = (fd >= 0 && fstat(fd, &status) == 0) || error_set(err, "%s", strerror(errno));
    ok =
        ok && (S_ISREG(status.st_mode) || error_input(err, "it is not a file; name one with --db"));
    ok = ok &&
         (system_read_all(fd, header, HEADER_BYTES, got) || error_set(err, "%s", strerror(errno)));
    if (fd >= 0)
        close(fd);
    return ok;
}

/* SQLite would play any log into any file, and deletes the log of an empty one. A backup's header
 * says that it has none. */
static bool check_header(const char *path, const char *header, size_t size, struct error *err)
{
    if (size > 0 && memcmp(header, MAGIC, sizeof MAGIC) != 0)
        return error_input(err, "it is not a database, or its start is damaged; name another file "
                                "with --db, or restore a backup");
    if (header[AT_WRITE_VERSION] != VERSION_WITH_LOG && size_of(path, "-wal") > 0)
        return error_input(err,
                           "%.400s-wal is the log of a database that was there before, and may "
                           "hold its newest runs; move it away, and keep it with that database",
                           path);
    return true;
}

bool inspect_mark_logless(int fd, struct error *err)
{
    static const char VERSIONS[] = {VERSION_WITHOUT_LOG, VERSION_WITHOUT_LOG};
    return pwrite(fd, VERSIONS, sizeof VERSIONS, AT_WRITE_VERSION) == sizeof VERSIONS ||
           error_set(err, "cannot write the copy: %s", strerror(errno));
}

bool inspect_open(const char *path, struct db **out, struct error *err)
{
    return db_open_untouched(path, size_of(path, "-wal") > 0, out, err);
}

void inspect_pages(struct db *db, bool indexes)
{
    struct rows *row =
        db_query(db, indexes ? "PRAGMA integrity_check(1)" : "PRAGMA quick_check(1)", NULL);
    const char *finding = db_next(db, row) ? row_text(row, 0) : NULL;
    if (finding && strcmp(finding, "ok") != 0) {
        const char *last_line = strrchr(finding, '\n'); /* the first only names the schema */
        db_damaged(db, last_line ? last_line + 1 : finding);
    }
}

/* The last pages of a table are those that were written last. */
static void probe_table(struct db *db, const char *name, bool has_rowid)
{
    if (!db_int(db, "SELECT 1 FROM sqlite_master WHERE name = ?", ARGS(sql_text(name)))) {
        char finding[128];
        snprintf(finding, sizeof finding, "the table %s is missing", name);
        db_damaged(db, finding);
    }
    char sql[256];
    snprintf(sql, sizeof sql, "SELECT * FROM %s LIMIT 1", name);
    db_script(db, sql);
    snprintf(sql, sizeof sql, "SELECT max(rowid) FROM %s", name);
    if (has_rowid)
        db_script(db, sql);
}

/* An empty database of the same version says which tables there must be. */
static bool probe_tables(struct db *db, size_t version, struct error *err)
{
    struct db *model;
    if (!db_open(":memory:", true, &model, err))
        return false;
    for (size_t i = 0; i < version; i++)
        db_script(model, MIGRATIONS[i]);
    struct rows *rows = db_query(model,
                                 "SELECT name, sql NOT LIKE '%WITHOUT ROWID%' FROM sqlite_master "
                                 "WHERE type = 'table' AND rootpage > 0",
                                 NULL);
    while (db_next(model, rows))
        probe_table(db, row_text(rows, 0), row_int(rows, 1));
    bool ok = db_ok(model, err);
    db_close(model);
    return ok;
}

static bool check_contents(struct db *db, const char *path, struct error *err)
{
    size_t version;
    if (!migrate_read_version(db, &version, err) || !probe_tables(db, version, err))
        return false;
    int64_t page_bytes = db_int(db, "PRAGMA page_size", NULL);
    int64_t bytes = db_int(db, "PRAGMA page_count", NULL) * page_bytes;
    if (size_of(path, "-wal") == 0 && size_of(path, "") < bytes)
        db_damaged(db, "its end is cut off");
    if (bytes <= INSPECT_WHOLE_BYTES)
        inspect_pages(db, false);
    return db_ok(db, err);
}

bool inspect_file(const char *path, struct error *err)
{
    char header[HEADER_BYTES] = {0};
    size_t size = 0;
    if (access(path, F_OK) != 0 && errno == ENOENT)
        return check_header(path, header, 0, err);
    if (!read_header(path, header, &size, err) || !check_header(path, header, size, err))
        return false;
    struct db *db = NULL;
    bool ok = size == 0 || (inspect_open(path, &db, err) && check_contents(db, path, err));
    db_close(db);
    return ok;
}
