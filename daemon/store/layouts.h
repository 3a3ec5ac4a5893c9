/* layouts: keeps what a timeline must know of a whole run, so that a part of it can be drawn from
 * the few chunks that the part needs. Call inside a transaction. Faults stay in `db`. */
#ifndef GEAR_LAYOUTS_H
#define GEAR_LAYOUTS_H
#include "daemon/analysis/chart/layout.h"
#include "daemon/store/db.h"

/* Goes with a new summary. The run is left without one if `layout` is NULL or has no lead. */
void layouts_save(struct db *db, int64_t run, const struct layout *layout);

/* Fills *outline as load_outline does, and *out as layout_resume needs it. False unless the stored
 * layout describes the run as it is now. The caller frees *outline, which starts zeroed. */
bool layouts_load(struct db *db, int64_t run, struct run *outline, struct pool *pool,
                  struct layout *out);

#endif
