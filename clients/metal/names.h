/* names: one lasting copy of each label, so that names compare as pointers. Any thread. */
#ifndef GEAR_METAL_NAMES_H
#define GEAR_METAL_NAMES_H
#include "clients/hook/lexicon.h"
#include "clients/metal/objc.h"

/* NULL for "". */
const char *name_of(const char *text);

/* The object's label, or NULL. Needs an autorelease pool. */
const char *name_of_label(id object);

/* `stem` for 1, then "stem 2" and so on. */
const char *name_numbered(const char *stem, size_t number);

#endif
