/* load_shared: reads a whole run as load_run does, but unpacks a large one on several cores. */
#ifndef GEAR_LOAD_SHARED_H
#define GEAR_LOAD_SHARED_H
#include "daemon/analysis/run.h"
#include "daemon/store/store.h"

/* Hold no transaction. The caller frees *out, even after a failure. */
bool load_shared(struct store *store, int64_t run, struct run *out, struct error *err);

#endif
