/* layout: how a table is laid out, judged from the start of its file. */
#ifndef GEAR_LAYOUT_H
#define GEAR_LAYOUT_H
#include "clients/importer/core/csv.h"

struct layout {
    char delimiter;
    int64_t header_line; /* titles and notes may stand above it */
    size_t width;        /* named columns */
    char decimal_mark;   /* '.' or ',' if the numbers agree on one, else 0 */
    int64_t score;       /* how many numbers it explains */
};

/* False if no row looks like a header. */
bool layout_find(struct view head, struct layout *out);

/* Whether the row holds nothing but units, to go with the header above it. */
bool layout_is_unit_row(const struct csv *csv);

/* Whether the row is a comment, or a rule such as "---|---". */
bool layout_is_remark(const struct csv *csv);

/* Whether the cell labels a row of totals. */
bool layout_is_summary(struct view label);

#endif
