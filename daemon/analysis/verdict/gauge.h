/* gauge: labels each frame of a run with its state. Frames of nearly equal state share a cell, so
 * that the work on each series is on a few cells rather than on all frames. */
#ifndef GEAR_GAUGE_H
#define GEAR_GAUGE_H
#include "daemon/analysis/verdict/instruments.h"
#include "daemon/analysis/verdict/reel.h"

#define NO_CELL UINT16_MAX
enum {
    GAUGE_MAX_CELLS = 512,
};

struct cell {
    struct state state; /* the mean of its frames */
    size_t frames;
    bool settled; /* the state can be trusted frame by frame, not just on average */
};

struct gauge {
    struct cell *cells; /* from fast to slow */
    size_t cell_count;
    uint16_t *cell_of; /* for each slot; NO_CELL where the state is unknown */
    uint8_t *steady;   /* for each slot: so many after it, at least, are in the same cell */
    double known;      /* the share of frames that have a cell */
    double frame_error, mean_error; /* of its worst axis */
};

/* The run must have the instruments. The gauge lives in `pool`; `scratch` is left as it was. */
bool gauge_make(const struct reel *reel, const struct instruments *instruments, struct pool *pool,
                struct pool *scratch, struct gauge *out);

#endif
