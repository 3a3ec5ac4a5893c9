/* gzip: packs files for tests. */
#ifndef GEAR_TESTS_GZIP_H
#define GEAR_TESTS_GZIP_H
#include <zlib.h>

#include "tests/unit/importer/imported.h"

/* Appends one member, packed at one of zlib's levels. */
void append_gzip(struct buffer *out, struct view content, int level);

#endif
