/* outline: picks the series that matter most from a reply's list, and orders them as a tree. */
#ifndef GEAR_OUTLINE_H
#define GEAR_OUTLINE_H
#include "clients/cli/terminal/grid.h"

struct outline_line {
    const json_t *series;
    size_t depth;
    bool own_track; /* it is not on its parent's */
};

/* The first `shown` lines are the tree, from top to bottom. The rest did not make the limit. */
struct outline {
    struct outline_line *lines;
    size_t shown, count;
};

/* Each series' `parent` is the index of an earlier one. A parent weighs at least as much as its
 * heaviest child, so nothing is shown without its ancestors. False when out of memory. */
bool outline_make(const json_t *list, double (*weigh)(const json_t *series), size_t limit,
                  struct outline *out);
void outline_free(struct outline *outline);

/* Adds a cell with the indented name. An outermost series also names its track. */
void outline_cell(const struct outline_line *line, struct grid *grid);

#endif
