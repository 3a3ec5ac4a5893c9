/* migrate: brings a database to the current schema, or refuses it untouched. */
#ifndef GEAR_MIGRATE_H
#define GEAR_MIGRATE_H
#include "daemon/store/db.h"

/* The numbered SQL files of schema/, in order, which the build compiles in. */
extern const char *const MIGRATIONS[];
extern const size_t MIGRATION_COUNT;

/* Also sets the connection up for durable writing. Each migration is one transaction. */
bool migrate(struct db *db, struct error *err);

#endif
