/* purge: deletes a run of any size, even on a full disk. Any thread, outside a transaction.
 *
 * Where one transaction would not fit, the run is hidden at once and then removed in steps, each of
 * which frees the room for the next. What a fault leaves hidden is deleted at the next start. */
#ifndef GEAR_PURGE_H
#define GEAR_PURGE_H
#include "daemon/store/store.h"

bool purge_run(struct store *store, const char *id,
               struct error *err); /* as load_find_run reads it */

/* By its whole id, hidden or not. There need not be such a run. */
bool purge_import(struct store *store, const char *id, struct error *err);

/* The hidden run with this whole id, if there is one; or, with NULL, every hidden run. Only for
 * the thread that stores batches, since no import may end meanwhile. */
bool purge_hidden(struct store *store, const char *id, struct error *err);

#endif
