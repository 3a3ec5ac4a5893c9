/* names: one lasting copy of each label, so that names compare as pointers. Any thread. */
#ifndef GEAR_METAL_NAMES_H
#define GEAR_METAL_NAMES_H
#include "clients/metal/objc.h"

enum {
    NAMES_MAX = 10000,         /* later ones become "other" */
    NAMES_MAX_NUMBERED = 64,   /* that differ only in digits; later ones become "Frame #" */
    NAMES_MAX_BYTES = 256 - 1, /* the rest is cut */
};

/* NULL for "". */
const char *name_of(const char *text);

/* The object's label, or NULL. Needs an autorelease pool. */
const char *name_of_label(id object);

/* `stem` for 1, then "stem 2" and so on. */
const char *name_numbered(const char *stem, size_t number);

#endif
