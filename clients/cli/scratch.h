/* scratch: temporary things that leave nothing behind. */
#ifndef GEAR_SCRATCH_H
#define GEAR_SCRATCH_H
#include "clients/cli/api.h"
#include "common/child.h"

/* A file with no name, for reading and writing. The caller closes it. */
bool scratch_file(int *fd, struct error *err);

/* A daemon of our own, on free ports and an empty database. It stops when we do, however that
 * happens. Zero is closed. */
struct scratch_daemon {
    struct api *api;
    struct child child;
    struct buffer folder;
};

/* Close it even after a failure. */
bool scratch_daemon_open(struct scratch_daemon *daemon, struct error *err);
void scratch_daemon_close(struct scratch_daemon *daemon);

#endif
