/* os: what the daemon does differently on each system. */
#ifndef GEAR_OS_H
#define GEAR_OS_H
#include <stdbool.h>
#include <stddef.h>

/* Makes freed memory go back to the system. Call before any thread starts. */
void os_tune_memory(void);

/* Also gives back the free memory that the allocator keeps for speed. */
void os_release_memory(void);

double os_resident_bytes(void); /* NAN if unknown */

/* Makes an empty file this long, and sets the disk's blocks aside for it. */
bool os_reserve_file(int fd, size_t size);

#endif
