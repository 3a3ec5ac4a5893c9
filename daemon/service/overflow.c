#include "daemon/service/overflow.h"

#include <stdint.h>
#include <sys/mman.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "daemon/analysis/bulk.h"
#include "daemon/os.h"

enum {
    SPARED_DISK_BYTES = 256 << 20, /* an analysis must not take the room that ingest needs */
};

static bool has_room(int fd, size_t size)
{
    struct statvfs disk;
    return fstatvfs(fd, &disk) == 0 &&
           (uint64_t)disk.f_bavail * disk.f_frsize >= (uint64_t)size + SPARED_DISK_BYTES;
}

/* The blocks are reserved first, since a page that finds the disk full raises SIGBUS. */
static void *map_file(void *store, size_t size)
{
    int fd;
    if (!store_scratch_file(store, &fd, &(struct error){0}))
        return NULL;
    void *bytes = has_room(fd, size) && os_reserve_file(fd, size)
                      ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0)
                      : MAP_FAILED;
    close(fd);
    return bytes == MAP_FAILED ? NULL : bytes;
}

void overflow_begin(struct store *store)
{
    bulk_set_limits(
        (struct bulk_limits){OVERFLOW_HEAP_BYTES, OVERFLOW_UNASKED_BYTES, map_file, store});
}

void overflow_end(void)
{
    bulk_set_limits((struct bulk_limits){0});
}
