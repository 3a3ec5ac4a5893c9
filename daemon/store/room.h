/* room: keeps the database from filling its disk, since even a delete must first write.
 *
 * What adds data stops while a margin is still free. In case another program takes that too, a
 * nameless file holds a reserve, which is let go when something is to be deleted. */
#ifndef GEAR_ROOM_H
#define GEAR_ROOM_H
#include "common/error.h"

struct room {
    const char *db_path; /* borrowed; absolute, and locked against other daemons */
    int reserve_fd;      /* starts as -1 */
};

/* Any thread may call these. Each fails with an ERROR_BUSY where the cause is a full disk. */
bool room_check(const struct room *room, struct error *err); /* that the margin is free */
bool room_scratch_file(const struct room *room, int *fd, struct error *err);

/* Removes the empty files that a daemon left if it died between making and unlinking one. */
void room_sweep(const struct room *room);

/* One thread at a time. The reserve is taken only if it is missing and the margin is free. */
void room_take_reserve(struct room *room);
void room_release_reserve(struct room *room);

/* Fills *err for a write on the database's disk that failed with this errno, and is false. */
bool room_explain(int cause, const char *doing, struct error *err);

#endif
