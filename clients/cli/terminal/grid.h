/* grid: an aligned table. A column with nothing in it is left out. On a narrow terminal the
 * columns that matter least go, and names are shortened; figures never are. */
#ifndef GEAR_GRID_H
#define GEAR_GRID_H
#include "clients/cli/terminal/printer.h"

enum {
    GRID_MAX_COLUMNS = 16,
};

enum grid_content {
    GRID_WORD,   /* to the left, and always whole */
    GRID_NAME,   /* to the left; may be shortened */
    GRID_FIGURE, /* to the right */
};

struct grid_column {
    const char *heading;
    enum grid_content content;
    int expendable; /* the highest goes first when there is no room; 0 always stays */
};

/* Fill in the first group and leave the rest zero. */
struct grid {
    const struct grid_column *columns;
    size_t column_count;

    struct grid_cell *cells;
    size_t cell_count;
    struct buffer texts;
};

/* Adds the next cell, row after row. */
void grid_cell(struct grid *grid, enum style style, const char *format, ...) PRINTF_LIKE(3);
void grid_text(struct grid *grid, const char *text); /* a plain cell */

/* Adds empty cells until the next is in that column. Column 0 ends a row. */
void grid_skip_to(struct grid *grid, size_t column);

/* Prints the table, and frees it. */
void grid_finish(struct grid *grid, struct printer *printer);

#endif
