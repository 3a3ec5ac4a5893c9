#include "clients/importer/core/quick.h"

enum {
    MAX_QUICK_DEPTH = 8
};

/* A quote that a writer forgot to escape shows by what comes after it. */
static const char *after_string(const char *at)
{
    at = quick_string_end(at + 1);
    return at[0] == '"' && (at[1] == ':' || quick_ends_value(at[1])) ? at + 1 : NULL;
}

const char *quick_value_end(const char *at)
{
    struct view ignored;
    at += *at == ' ';
    if (*at != '{' && *at != '[')
        return quick_scalar(at, &ignored);
    for (int depth = 0; at && *at && depth <= MAX_QUICK_DEPTH;) {
        if (*at == '"') {
            at = after_string(at);
            continue;
        }
        char folded = (char)(*at++ | 0x20); /* makes square brackets curly */
        depth += folded == '{';
        if (folded == '}' && --depth == 0)
            return at;
    }
    return NULL;
}
