/* store: the database file, and who may use it when. Any thread.
 *
 * There is one writing connection, lent to one thread at a time, so commits and checkpoints never
 * race. Readers get read-only connections, and neither wait for the writer nor delay it.
 * The other headers in this folder say what can be done inside a transaction. */
#ifndef GEAR_STORE_H
#define GEAR_STORE_H
#include "daemon/store/db.h"

struct store;

/* Creates or migrates the file. Fails if another daemon has it open, or inspect_file refuses it. */
bool store_open(const char *path, struct store **out, struct error *err);
void store_close(struct store *store); /* accepts NULL; no transaction may be open */

/* Begins a transaction, waiting for its turn. End it with store_commit, whose success means that
 * it is on disk, or with store_rollback. */
struct db *store_write(struct store *store);
bool store_commit(struct store *store, struct error *err);
void store_rollback(struct store *store);

/* store_write for a small transaction that frees space on a full disk. It may use the reserve, and
 * the file shrinks as it ends. That costs two checkpoints. */
struct db *store_write_to_free(struct store *store);

/* Ask before adding data. Fails, with an ERROR_BUSY, while the disk is nearly full. */
bool store_check_room(struct store *store, struct error *err);

/* Hands the space that commits have freed back to the file system, as far as readers allow. Hold
 * no transaction. */
void store_checkpoint(struct store *store);

/* A checked copy of one snapshot, as a nameless file. The caller closes *fd. */
bool store_backup(struct store *store, int *fd, struct error *err);

/* Begins reading one snapshot. End it soon, and before any network write: the log cannot shrink
 * while it is open. store_end_read is false if any read failed. */
bool store_read(struct store *store, struct db **out, struct error *err);
bool store_end_read(struct store *store, struct db *db, struct error *err);

/* Some seconds after the last transaction, the store drops its caches and has all free memory given
 * back to the system. This asks for that again, after memory was freed with no transaction. */
void store_tidy_later(struct store *store);

/* A nameless file, which vanishes when it is closed. It is on the database's disk unless that is
 * nearly full, and then in the temporary folder. */
bool store_scratch_file(struct store *store, int *fd, struct error *err);

#endif
