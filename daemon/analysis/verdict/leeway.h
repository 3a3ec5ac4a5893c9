/* leeway: an ignored pass, or one with a looser threshold, also moves its parents, the total and
 * the frame time. They must not fail for it, yet must still fail for the rest of their work.
 * Work overlaps, so a part may move the whole by anything from nothing to all of its own change.
 * Without such passes every leeway is zero, and nothing here has an effect. */
#ifndef GEAR_LEEWAY_H
#define GEAR_LEEWAY_H
#include "daemon/analysis/verdict/result.h"

/* Fills each judged row's `leeway_ns`, `ignored_ns` and `excused`. */
void leeway_find(struct comparison *comparison);

/* Whether an estimated row that is faster or slower still is so without such parts. */
bool leeway_is_exceeded(const struct row *row, struct range interval);

static inline bool row_has_leeway(const struct row *row)
{
    return range_width(row->leeway_ns) > 0;
}

#endif
