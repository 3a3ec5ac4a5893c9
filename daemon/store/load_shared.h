/* load_shared: loads a whole run, on several cores if it is large. Call outside a transaction. */
#ifndef GEAR_LOAD_SHARED_H
#define GEAR_LOAD_SHARED_H
#include "daemon/analysis/run.h"
#include "daemon/store/store.h"

enum load_depth {
    LOAD_COSTS, /* for comparisons and views: it may lack the starts that no reel reads */
    LOAD_EVERYTHING,
};

enum {
    LOAD_SPARING_SAMPLES = 500000, /* a smaller run is loaded with everything */
};

/* The caller frees *out, even after a failure. */
bool load_shared(struct store *store, int64_t run, enum load_depth depth, struct run *out,
                 struct error *err);

#endif
