/* child_os: the parts of starting a child that POSIX leaves to each system. */
#ifndef GEAR_CHILD_OS_H
#define GEAR_CHILD_OS_H
#include <spawn.h>
#include <stdbool.h>
#include <stddef.h>

bool child_os_own_path(char *path, size_t capacity);

/* Arranges that the child keeps only its first `kept` descriptors. Returns flags for
 * posix_spawnattr_setflags. Call it after the other file actions are added. */
short child_os_close_others(posix_spawn_file_actions_t *actions, int kept);

#endif
