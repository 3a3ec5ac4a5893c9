#include "daemon/store/room.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "daemon/os.h"

#define SPOOL ".spool"
#define SPARE ".spare" /* as long as SPOOL */
#define UNIQUE "-XXXXXX"

enum {
    /* The reserve covers what waits in the log to be folded into the file: the 4 MiB that start a
     * checkpoint, and one more commit. The margin also covers the log's own growth. */
    RESERVE_BYTES = 8 << 20,
    MARGIN_BYTES = 16 << 20,
};

/* Some file systems give no sizes. There a failed write is the first sign. */
static bool is_short(const struct room *room)
{
    struct statvfs disk;
    return statvfs(room->db_path, &disk) == 0 && disk.f_blocks > 0 &&
           (uint64_t)disk.f_bavail * disk.f_frsize < MARGIN_BYTES;
}

bool room_explain(int cause, const char *doing, struct error *err)
{
    if (cause != ENOSPC && cause != EDQUOT)
        return error_set(err, "cannot %s: %s", doing, strerror(cause));
    return error_of(err, ERROR_BUSY,
                    "the database's disk is full; delete runs, or make %d MiB free on it",
                    MARGIN_BYTES >> 20);
}

bool room_check(const struct room *room, struct error *err)
{
    return !is_short(room) || room_explain(ENOSPC, "", err);
}

static int open_nameless(const char *prefix, const char *suffix)
{
    char path[PATH_MAX + 32];
    snprintf(path, sizeof path, "%s%s" UNIQUE, prefix, suffix);
    int fd = mkostemp(path, O_CLOEXEC);
    if (fd >= 0)
        unlink(path);
    return fd;
}

bool room_scratch_file(const struct room *room, int *fd, struct error *err)
{
    const char *folder = getenv("TMPDIR");
    *fd =
        is_short(room) ? open_nameless(folder && *folder ? folder : "/tmp", "/samegear" SPOOL) : -1;
    if (*fd < 0)
        *fd = open_nameless(room->db_path, SPOOL);
    return *fd >= 0 || room_explain(errno, "make a file beside the database", err);
}

static bool is_leftover(const char *name, const char *db_name)
{
    size_t size = strlen(db_name);
    return strlen(name) == size + strlen(SPOOL UNIQUE) && strncmp(name, db_name, size) == 0 &&
           (strncmp(name + size, SPOOL "-", strlen(SPOOL "-")) == 0 ||
            strncmp(name + size, SPARE "-", strlen(SPARE "-")) == 0);
}

void room_sweep(const struct room *room)
{
    char path[PATH_MAX];
    const char *db_name = strrchr(room->db_path, '/') + 1;
    snprintf(path, sizeof path, "%.*s", (int)(db_name - room->db_path), room->db_path);
    DIR *folder = opendir(path);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        struct stat status;
        if (is_leftover(entry->d_name, db_name) &&
            fstatat(dirfd(folder), entry->d_name, &status, 0) == 0 && status.st_size == 0)
            unlinkat(dirfd(folder), entry->d_name, 0);
    }
    closedir(folder);
}

void room_take_reserve(struct room *room)
{
    if (room->reserve_fd >= 0 || is_short(room))
        return;
    room->reserve_fd = open_nameless(room->db_path, SPARE);
    if (room->reserve_fd >= 0)
        os_reserve_file(room->reserve_fd, RESERVE_BYTES); /* where that fails, so would a retry */
}

void room_release_reserve(struct room *room)
{
    if (room->reserve_fd >= 0)
        close(room->reserve_fd);
    room->reserve_fd = -1;
}
