#include "common/child_os.h"

#include <unistd.h>

bool child_os_own_path(char *path, size_t capacity)
{
    ssize_t size = readlink("/proc/self/exe", path, capacity);
    if (size <= 0 || (size_t)size >= capacity)
        return false;
    path[size] = '\0';
    return true;
}

short child_os_close_others(posix_spawn_file_actions_t *actions, int kept)
{
#if defined(__GLIBC__) && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 34)
    posix_spawn_file_actions_addclosefrom_np(actions, kept);
#else
    (void)actions, (void)kept; /* close-on-exec, which we and our libraries set, has to do */
#endif
    return 0;
}
