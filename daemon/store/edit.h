/* edit: changes to a run's description, and its removal. Call inside a write transaction. `run` is
 * the run's row. False means that the input is refused; faults of the database stay in `db`. */
#ifndef GEAR_EDIT_H
#define GEAR_EDIT_H
#include "daemon/store/db.h"

/* Sets a field, a condition or a tag, whose value has passed field_check. */
bool edit_field(struct db *db, int64_t run, const char *key, const char *value, struct error *err);
void edit_clear_tags(struct db *db, int64_t run);
void edit_pin(struct db *db, int64_t run, bool pinned);
void edit_warn(struct db *db, int64_t run, const char *message);

/* Marks the run as changed, so that its summary is remade. */
void edit_touch(struct db *db, int64_t run);

/* Moves the readings and warnings of an import to the run that it attaches to. */
bool edit_attach(struct db *db, int64_t import, const char *target_id, struct error *err);

/* Hides a run that is to be removed in steps. One that is left hidden goes at the next start. */
void edit_hide(struct db *db, int64_t run);

/* Removes the run with all that it holds, and gives the space back. */
void edit_delete(struct db *db, int64_t run);

#endif
