/* options: samegeard's command line. */
#ifndef GEAR_OPTIONS_H
#define GEAR_OPTIONS_H
#include <stdint.h>

#include "common/buffer.h"
#include "daemon/origins.h"
#include "daemon/service/housekeeper.h"

struct options {
    const char *db; /* NULL selects the user's own database */
    const char *http, *zmq;
    bool names_http, names_zmq; /* they are not the defaults */
    const char *access; /* the access file; NULL for a daemon that only this machine can reach */
    struct origins allowed, hosts;
    int64_t client_timeout_ns;
    struct housekeeping housekeeping;
    const char *backup; /* the file to write, in place of serving */
    bool until_stdin_closes;
    bool help, version;
};

extern const char OPTIONS_HELP[];

/* The result borrows from argv. */
bool options_parse(int argc, char **argv, struct options *out, struct error *err);

/* Appends the database's path, and makes the folders that lead to it unless it is only read. */
bool options_prepare_db(const struct options *options, struct buffer *path, struct error *err);

#endif
