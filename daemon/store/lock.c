#include "daemon/store/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

bool lock_take(const char *db_path, bool create, int *fd, struct error *err)
{
    char path[PATH_MAX + 8];
    snprintf(path, sizeof path, "%s.lock", db_path);
    *fd = open(path, O_RDONLY | O_CLOEXEC | (create ? O_CREAT : 0), 0666);
    if (*fd >= 0 ? flock(*fd, LOCK_EX | LOCK_NB) == 0 : errno == ENOENT && !create)
        return true;
    int cause = errno;
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
    if (cause == EWOULDBLOCK)
        return error_of(err, ERROR_BUSY,
                        "another samegeard is using it; stop that one, or name another file with "
                        "--db");
    return error_set(err, "cannot lock %s: %s", path, strerror(cause));
}
