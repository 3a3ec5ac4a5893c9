/* instruments: makes one importable file of an Instruments trace, or of its exported tables. */
#ifndef GEAR_INSTRUMENTS_H
#define GEAR_INSTRUMENTS_H
#include <stddef.h>

#include "common/error.h"

/* Whether the folder is named as a trace. */
bool instruments_is_bundle(const char *path);

/* Whether the files are several tables of one trace: all from xctrace, and just one or none with
 * GPU intervals. */
bool instruments_are_tables(const char *const *paths, size_t count);

/* Each gives a file without a name, at its start, for the caller to close. The first exports the
 * trace's latest run. */
bool instruments_export(const char *bundle, int *fd, struct error *err);
bool instruments_join(const char *const *paths, size_t count, int *fd, struct error *err);

#endif
