#include "common/backup_target.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/buffer.h"

static bool exists(const char *path, size_t length, const char *suffix)
{
    char name[PATH_MAX + 16];
    snprintf(name, sizeof name, "%.*s%s", (int)length, path, suffix);
    return access(name, F_OK) == 0;
}

static bool is_companion(const char *path)
{
    static const char *const SUFFIXES[] = {"-wal", "-shm", "-journal", ".lock", ".key"};
    for (size_t i = 0, length = strlen(path); i < COUNT_OF(SUFFIXES); i++) {
        size_t size = strlen(SUFFIXES[i]);
        if (length > size && strcmp(path + length - size, SUFFIXES[i]) == 0)
            return exists(path, length - size, "");
    }
    return false;
}

bool backup_target_check(const char *name, struct error *err)
{
    char resolved[PATH_MAX];
    const char *path = realpath(name, resolved) ? resolved : name;
    size_t length = strlen(path);
    if (is_companion(path))
        return error_input(err, "%.400s is part of a database; name another file", name);
    if (exists(path, length, "-wal"))
        return error_input(
            err, "%.400s is a database that is in use, or was not closed; name another file", name);
    return !(exists(path, length, "") && exists(path, length, ".lock")) ||
           error_input(err,
                       "%.400s is a database that a daemon has used, not a backup; name another "
                       "file, or move it away",
                       name);
}
