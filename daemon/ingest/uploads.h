/* uploads: imports a posted file. The daemon never parses one itself: a child process does, within
 * limits, and its batches are forwarded to the ZeroMQ socket. Any thread. */
#ifndef GEAR_UPLOADS_H
#define GEAR_UPLOADS_H
#include "common/fields.h"
#include "daemon/ingest/ingest.h"

struct uploads;

/* Borrows both. Fails if the importer is not beside the daemon's own program. */
bool uploads_open(struct service *service, struct ingest *ingest, struct uploads **out,
                  struct error *err);
void uploads_cancel(struct uploads *uploads); /* imports under way, and later ones, fail soon */
void uploads_close(struct uploads *uploads);  /* accepts NULL */

int uploads_waiting(struct uploads *uploads); /* files that wait for their turn */

/* Imports the file at `fd`, waiting for its turn, and gives the id of the run once all of it is on
 * disk. After a failure nothing of it is stored. */
bool uploads_import(struct uploads *uploads, int fd, const struct setting *settings, size_t count,
                    uint64_t *run, struct error *err);

/* The same, but a key that has already made a run of this file and these settings gives that run.
 * It waits for a post with the same key that is still under way. */
bool uploads_import_once(struct uploads *uploads, const char *key, int fd,
                         const struct setting *settings, size_t count, uint64_t *run,
                         struct error *err);

#endif
