/* plan: how the service is to start the daemon. It runs in another folder and with other variables
 * than this shell, so every path is made absolute. */
#ifndef GEAR_PLAN_H
#define GEAR_PLAN_H
#include "clients/cli/arguments.h"
#include "common/buffer.h"

enum {
    PLAN_MOST_OPTIONS = 100,
};

struct plan {
    struct buffer program, db, access;
    struct buffer http; /* a numeric HOST:PORT; empty for the default */
    struct buffer zmq;  /* likewise, or the path of a Unix socket */
    /* The command without those two addresses. It ends with NULL, and borrows from the arguments.
     */
    const char *words[PLAN_MOST_OPTIONS + 8];
};

/* From --db, --access, --http, --zmq, and the operands after the first, which the daemon itself
 * checks. Free *out even after a failure. */
bool plan_make(const struct arguments *arguments, struct plan *out, struct error *err);
void plan_free(struct plan *plan);

#endif
