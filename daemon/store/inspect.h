/* inspect: decides whether a file may be opened as our database. It changes no byte of the file or
 * of its log, and makes no file beside them, so that what it refuses can still be recovered. */
#ifndef GEAR_INSPECT_H
#define GEAR_INSPECT_H
#include "daemon/store/db.h"

enum {
    INSPECT_WHOLE_BYTES = 64 << 20, /* of a larger database only a few pages are read */
};

/* Refuses a file that is foreign, newer or damaged. A missing or an empty one passes, as a new
 * database, unless a log lies beside it. `path` is no link, and no daemon may be using it. */
bool inspect_file(const char *path, struct error *err);

/* Opens such a file for reading, in the same way. */
bool inspect_open(const char *path, struct db **out, struct error *err);

/* Makes the header of a closed copy say that it has no log. It can then be read from a read-only
 * disk, and inspect_file knows that a log beside it is another database's. */
bool inspect_mark_logless(int fd, struct error *err);

/* Reads every page, and with `indexes` also compares each index with its table. Faults stay in
 * `db`. */
void inspect_pages(struct db *db, bool indexes);

#endif
