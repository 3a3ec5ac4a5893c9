#include "common/child_os.h"

#include <limits.h>
#include <mach-o/dyld.h>
#include <stdint.h>
#include <stdlib.h>

bool child_os_own_path(char *path, size_t capacity)
{
    char linked[PATH_MAX];
    uint32_t size = sizeof linked;
    return capacity >= PATH_MAX && _NSGetExecutablePath(linked, &size) == 0 &&
           realpath(linked, path);
}

short child_os_close_others(posix_spawn_file_actions_t *actions, int kept)
{
    for (int fd = 0; fd < kept; fd++)
        posix_spawn_file_actions_addinherit_np(actions, fd);
    return POSIX_SPAWN_CLOEXEC_DEFAULT;
}
