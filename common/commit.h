/* commit: how a commit is spelt for people. Any thread. */
#ifndef GEAR_COMMIT_H
#define GEAR_COMMIT_H
#include <string.h>

#include "common/fields.h"

/* The bytes of its id to show, for "%.*s". Only a hash can be shortened. */
static inline int commit_shown_size(const char *id)
{
    size_t size = strlen(id);
    bool is_hash = strspn(id, "0123456789abcdefABCDEF") == size;
    return is_hash && size > FIELD_SHORTEST_COMMIT ? FIELD_SHORTEST_COMMIT : (int)size;
}

#endif
