/* backup: copies one snapshot of a database into a single file, and checks the copy. Writers carry
 * on meanwhile. Any thread. */
#ifndef GEAR_BACKUP_H
#define GEAR_BACKUP_H
#include "common/error.h"

/* For the daemon that has `db_path` open. The copy is made beside it, and has no name by the time
 * that this returns; the caller closes *fd. Only one is made at a time. */
bool backup_to_scratch(const char *db_path, int *fd, struct error *err);

/* Removes what a daemon that was killed in backup_to_scratch has left. */
void backup_sweep(const char *db_path);

/* For another process, whether a daemon has the database or not. It is never changed, not even
 * migrated. `target` is replaced whole or not at all. `stops` is as for db_copy. */
bool backup_to_file(const char *db_path, const char *target, bool (*stops)(void),
                    struct error *err);

#endif
