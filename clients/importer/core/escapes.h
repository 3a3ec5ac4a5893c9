/* escapes: the backslash escapes of JSON strings. */
#ifndef GEAR_ESCAPES_H
#define GEAR_ESCAPES_H
#include "clients/importer/core/view.h"

enum {
    ESCAPE_MAX_BYTES = 12
}; /* a surrogate pair */

/* Appends what the escape at the start of `text` stands for. Returns the escape's size, or 0 if
 * it is not one. */
size_t escape_decode(struct view text, struct buffer *out);

#endif
