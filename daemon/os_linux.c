#include "daemon/os.h"

#include <fcntl.h>
#include <malloc.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __GLIBC__
enum {
    ARENAS = 2,
    KEPT_BYTES = 4 << 20, /* free, at the end of an arena */
    TRIMMING_BLOCK_BYTES = 128 << 10,
};

/* Left alone, glibc gives each thread an arena, and after one large analysis it keeps blocks of up
 * to 32 MB for good. */
void os_tune_memory(void)
{
    mallopt(M_ARENA_MAX, ARENAS);
    mallopt(M_MMAP_THRESHOLD, 2 << 20);
    mallopt(M_TRIM_THRESHOLD, KEPT_BYTES);
}

static void *free_a_block(void *unused)
{
    void *volatile block = malloc(TRIMMING_BLOCK_BYTES);
    free(block);
    return unused;
}

/* malloc_trim shortens only the first arena. The others shrink when a large block of theirs is
 * freed, and new threads get the arenas in turn. */
void os_release_memory(void)
{
    mallopt(M_TRIM_THRESHOLD, 0);
    pthread_t thread;
    for (int i = 0; i < ARENAS && pthread_create(&thread, NULL, free_a_block, NULL) == 0; i++)
        pthread_join(thread, NULL);
    mallopt(M_TRIM_THRESHOLD, KEPT_BYTES);
    malloc_trim(0);
}
#else
void os_tune_memory(void)
{
}

void os_release_memory(void)
{
}
#endif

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
