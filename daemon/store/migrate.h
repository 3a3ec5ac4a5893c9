/* migrate: brings a database to the current schema, or refuses it untouched. */
#ifndef GEAR_MIGRATE_H
#define GEAR_MIGRATE_H
#include "daemon/store/db.h"

/* The numbered SQL files of schema/, in order, which the build compiles in. */
extern const char *const MIGRATIONS[];
extern const size_t MIGRATION_COUNT;

/* How many migrations it has had. Fails if it is not ours, or is newer than we are. */
bool migrate_read_version(struct db *db, size_t *out, struct error *err);

/* Also sets the connection up for durable writing. Each migration is one transaction. */
bool migrate(struct db *db, struct error *err);

#endif
