/* home: where a user's own files are kept. The daemon and the command line must agree on it. */
#ifndef GEAR_HOME_H
#define GEAR_HOME_H
#include "common/buffer.h"

/* Appends the folder that an XDG `variable` names, or else `fallback` inside the home folder. With
 * a NULL variable it is always the latter. False if there is no home. */
bool home_folder(const char *variable, const char *fallback, struct buffer *path);

/* Appends the path of the database that samegeard opens without --db. */
bool home_database(struct buffer *path, struct error *err);

/* Makes the folders that lead to a file, for this user alone. */
bool home_make_folders(const char *file, struct error *err);

#endif
