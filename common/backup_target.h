/* backup_target: which files a backup may replace. */
#ifndef GEAR_BACKUP_TARGET_H
#define GEAR_BACKUP_TARGET_H
#include <stdbool.h>

#include "common/error.h"

/* Refuses a database that is open or that a daemon has used, and the files that belong to one. */
bool backup_target_check(const char *name, struct error *err);

#endif
