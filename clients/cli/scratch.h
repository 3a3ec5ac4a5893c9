/* scratch: temporary things that leave nothing behind. */
#ifndef GEAR_SCRATCH_H
#define GEAR_SCRATCH_H
#include "clients/cli/api.h"
#include "common/child.h"

/* A file with no name, for reading and writing. The caller closes it. */
bool scratch_file(int *fd, struct error *err);

/* Copies such a file to one that stays, whose path goes into the empty `path`. */
bool scratch_file_keep(int fd, const char *suffix, struct buffer *path, struct error *err);

/* Writes the file at `path` to such a file, where its last write ended. */
bool scratch_file_append(int fd, const char *path, struct error *err);

/* An empty folder, whose path goes into the empty `folder`. Removing it takes all that it holds,
 * and frees the path; an empty path is accepted. */
bool scratch_folder(struct buffer *folder, struct error *err);
void scratch_folder_remove(struct buffer *folder);

/* A daemon of our own, on free ports and by default an empty database. It stops when we do, however
 * that happens. Zero is closed. */
struct scratch_daemon {
    struct api *api;
    struct child child;
    struct buffer folder;
    const char *kept_db; /* set before opening, for a database that stays; borrowed */
};

/* Close it even after a failure. */
bool scratch_daemon_open(struct scratch_daemon *daemon, struct error *err);
void scratch_daemon_close(struct scratch_daemon *daemon);

#endif
