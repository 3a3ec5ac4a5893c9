/* csv: rows of delimited text. Cells are trimmed, unquoted and valid UTF-8, and a NUL follows each.
 * Rows with nothing in them are skipped, and rows may differ in length. */
#ifndef GEAR_CSV_H
#define GEAR_CSV_H
#include "clients/importer/core/input.h"

enum {
    CSV_MAX_COLUMNS = 16384,
    CSV_MAX_ROW_BYTES = 1 << 20,
};

/* Fill in the first group and leave the rest zero. The second holds until the next row is read. */
struct csv {
    struct input *input;
    char delimiter;

    struct view *cells;
    size_t count;    /* 0 after the last row */
    int64_t line;    /* on which the row starts */
    bool terminated; /* a line break follows the row, so it was not cut short */

    int64_t lines_read;
    struct buffer raw, text;
};

/* Its errors name the line. */
bool csv_next(struct csv *csv, struct error *err);
void csv_free(struct csv *csv);

/* Empty past the end of the row, so SIZE_MAX can stand for a column that is not there. */
static inline struct view csv_cell(const struct csv *csv, size_t index)
{
    return index < csv->count ? csv->cells[index] : view_of("");
}

#endif
