#include "daemon/os.h"

#include <fcntl.h>
#include <malloc.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void os_tune_memory(void)
{
#ifdef __GLIBC__
    /* Left alone, glibc gives each thread an arena, and after one large analysis it keeps blocks
     * of up to 32 MB for good. */
    mallopt(M_ARENA_MAX, 2);
    mallopt(M_MMAP_THRESHOLD, 2 << 20);
    mallopt(M_TRIM_THRESHOLD, 4 << 20);
#endif
}

void os_release_memory(void)
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

double os_resident_bytes(void)
{
    char line[128];
    FILE *file = fopen("/proc/self/statm", "re");
    const char *pages = file && fgets(line, sizeof line, file) ? strchr(line, ' ') : NULL;
    if (file)
        fclose(file);
    return pages ? strtod(pages, NULL) * (double)sysconf(_SC_PAGESIZE) : NAN;
}

bool os_reserve_file(int fd, size_t size)
{
    return posix_fallocate(fd, 0, (off_t)size) == 0;
}
