/* lock: keeps two daemons off one database. It is a file of its own, because closing any
 * descriptor of the database would drop SQLite's locks. */
#ifndef GEAR_LOCK_H
#define GEAR_LOCK_H
#include "common/error.h"

/* `db_path` has no links in it. Closing *fd gives the lock up. Without `create`, a database that
 * has no lock file gives -1. The error is ERROR_BUSY if another process has the lock. */
bool lock_take(const char *db_path, bool create, int *fd, struct error *err);

#endif
