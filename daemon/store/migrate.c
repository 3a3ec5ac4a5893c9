#include "daemon/store/migrate.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    APPLICATION_ID = 0x47454152, /* "GEAR" */
};

/* auto_vacuum takes effect only before the first table and before WAL. FULL makes each commit
 * survive a power cut, which an acknowledgement promises; on macOS that needs fullfsync too. */
static const char SETUP[] = "PRAGMA auto_vacuum = INCREMENTAL;"
                            "PRAGMA journal_mode = WAL;"
                            "PRAGMA synchronous = FULL;"
                            "PRAGMA fullfsync = ON;"
                            "PRAGMA journal_size_limit = 16777216;"
                            "PRAGMA secure_delete = OFF;"
                            "PRAGMA foreign_keys = ON;"
                            "PRAGMA temp_store = MEMORY;";

bool migrate_read_version(struct db *db, size_t *out, struct error *err)
{
    int64_t application = db_int(db, "PRAGMA application_id", NULL);
    int64_t version = db_int(db, "PRAGMA user_version", NULL);
    bool empty = db_int(db, "SELECT count(*) FROM sqlite_master", NULL) == 0;
    if (!db_ok(db, err))
        return false;
    if (application != APPLICATION_ID && !(empty && application == 0 && version == 0))
        return error_input(err, "it belongs to another program; name another file with --db");
    if ((uint64_t)version > MIGRATION_COUNT)
        return error_input(err,
                           "a newer samegear wrote it (schema %" PRId64 ", and this one knows "
                           "%zu); update samegear",
                           version, MIGRATION_COUNT);
    *out = (size_t)version;
    return true;
}

static bool apply(struct db *db, size_t index, struct error *err)
{
    char stamp[80];
    snprintf(stamp, sizeof stamp, "PRAGMA application_id = %d; PRAGMA user_version = %zu",
             APPLICATION_ID, index + 1);
    db_script(db, "BEGIN IMMEDIATE");
    db_script(db, MIGRATIONS[index]);
    db_script(db, stamp);
    return db_commit(db, err) || error_at(err, "migration %zu", index + 1);
}

bool migrate(struct db *db, struct error *err)
{
    size_t version;
    if (!migrate_read_version(db, &version, err))
        return false;
    db_script(db, SETUP);
    for (; version < MIGRATION_COUNT; version++) {
        if (!apply(db, version, err))
            return false;
    }
    return db_ok(db, err);
}
