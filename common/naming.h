/* naming: calls a series by no more than tells it from others of the same name, as in "blur",
 * "blur (compile)", "left/blur" and "blur [queue 2]". A path that is all of it starts with "/"
 * where it is also the end of another. */
#ifndef GEAR_NAMING_H
#define GEAR_NAMING_H
#include <stdbool.h>
#include <stddef.h>

#include "common/model.h"

/* The texts are borrowed. */
struct identity {
    const char *kind, *track;
    const char *path[MODEL_MAX_DEPTH]; /* ends with its own name */
    size_t depth;                      /* at least 1 */
};

/* Fill in `own`, and leave the rest zero. */
struct naming {
    struct identity own;
    bool needs_kind, needs_track;
    size_t needed_parents;
};

/* Takes note of another series. Its own, or one of another name, changes nothing. */
void naming_meet(struct naming *naming, const struct identity *other);

/* Valid UTF-8. What a sentence could not carry, such as a templated kernel's name, is cut short. */
struct series_label {
    char text[512];
};
struct series_label naming_label(const struct naming *naming);

#endif
