/* walk: visits the samples of several series in one order, without copying them. */
#ifndef GEAR_PROFILE_WALK_H
#define GEAR_PROFILE_WALK_H
#include "daemon/analysis/profile/sample.h"

/* Unknown starts and FRAME_NONE come first. */
enum walk_order {
    WALK_BY_START,
    WALK_BY_FRAME, /* and by start within a frame */
};

struct step {
    struct sample sample;
    size_t series, index;
};

struct walk;

/* `series` holds indices into the run. It is borrowed during this call only. */
bool walk_open(const struct run *run, const size_t *series, size_t count, enum walk_order order,
               struct walk **out, struct error *err);
void walk_close(struct walk *walk); /* accepts NULL */

const struct step *walk_peek(const struct walk *walk); /* NULL at the end */
void walk_advance(struct walk *walk);

/* In a walk by frame, passes over whole frames so that about one in `stride` is visited. Call it
 * between frames. The gaps vary, so that work which recurs regularly is neither missed nor
 * favoured. */
void walk_thin(struct walk *walk, size_t stride);

#endif
