/* destination: where a program's runs go, to the daemon or into a file, and what a launcher does
 * there once the program has gone. Main thread only. */
#ifndef GEAR_DESTINATION_H
#define GEAR_DESTINATION_H
#include "clients/cli/api.h"
#include "clients/cli/run_settings.h"

/* Zero is closed. */
struct destination {
    struct api *api;        /* borrowed; NULL for a file */
    struct buffer endpoint; /* for SAMEGEAR_ENDPOINT */
};

/* A file if SAMEGEAR_ENDPOINT names one and there is no --url, and else the user's daemon.
 * Close it even after a failure. */
bool destination_open(struct invocation *call, struct destination *out, struct error *err);

bool destination_open_daemon(struct api *api, struct destination *out, struct error *err);
bool destination_open_file(const char *path, struct destination *out, struct error *err);
void destination_close(struct destination *destination);

const char *destination_path(const struct destination *destination); /* absolute; NULL if none */

/* Gives a run the user's fields, over any that the program set, and ends it with `outcome`.
 * The checkout's defaults fill what is left, unless the program named another commit. */
bool destination_seal(const struct destination *destination, uint64_t run,
                      const struct run_settings *settings, enum outcome outcome, struct error *err);

bool destination_has_samples(const struct destination *destination, uint64_t run, bool *out,
                             struct error *err);

/* In a file, a run stays if another was written after its start. */
bool destination_discard(const struct destination *destination, uint64_t run, struct error *err);

#endif
