/* upload: stores a source as a run. For a daemon next door it runs the importer, and carries the
 * batches over ZeroMQ. To any other it posts the file. */
#ifndef GEAR_UPLOAD_H
#define GEAR_UPLOAD_H
#include "clients/cli/run_settings.h"
#include "clients/cli/source.h"

struct upload {
    struct api *daemon;
    const struct source *source;
    const struct run_settings *settings;
    uint64_t run;          /* a new id; if the file is posted, the daemon's replaces it */
    struct printer *notes; /* for the progress bar */
};

/* True once the whole run is on the daemon's disk. After a failure or an interrupt the daemon is
 * told to discard what it has. The error names the source. */
bool upload_run(struct upload *upload, struct error *err);

/* Tells the user of a run that was just stored: its id on stdout, and its warnings and page on
 * stderr; or with --json, what POST /runs would have answered. */
bool upload_announce(struct invocation *call, const char *name, const char *id, struct error *err);

#endif
