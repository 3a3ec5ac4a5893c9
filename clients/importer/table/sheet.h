/* sheet: a table while it is read. table.c walks its rows, and cells.c reads single values. */
#ifndef GEAR_SHEET_H
#define GEAR_SHEET_H
#include "clients/importer/core/dictionary.h"
#include "clients/importer/format.h"
#include "clients/importer/table/heading.h"
#include "clients/importer/table/layout.h"

#define NO_COLUMN SIZE_MAX

struct sheet_column {
    char *title; /* as in the header */
    char *name;  /* without its unit */
    struct heading heading;
    bool unit_in_header;
    bool used; /* a value has been read from it */
    uint32_t series;
    int64_t gaps;         /* empty cells */
    int64_t text_line;    /* where text got it left out, or 0 */
    int64_t latest_count; /* of a column that counts rows */
    double steady_value;  /* of a state, where the table has no times */
};

struct sheet {
    struct import *import;
    struct builder *builder;
    struct csv csv;
    struct layout layout;
    struct sheet_column *columns;
    size_t column_count;
    size_t frame_column, time_column, arm_column, total_column, frame_time_column;

    int64_t row_count;
    bool has_short_rows, has_durations;
    struct sample last; /* the frame and time of the row before */
    int64_t origin_ns;  /* what the time column reads at the run's start, or TIME_UNKNOWN */
    uint32_t frame_series;

    struct dictionary frame_blocks; /* of 64 frame numbers */
    uint64_t *frames_seen;          /* for each block, a bit for each number */
    size_t frame_block_count;
};

/* Makes the columns from the current row, and leaves the first row of data current. */
bool sheet_read_header(struct sheet *sheet, struct error *err);

/* An empty cell or a dash; and NA or null, which say that a reading was lost. */
bool cell_is_blank(struct view cell);
bool cell_is_lost(struct view cell);

/* Whether it is meant as a value, even a wrong one, rather than as text. */
bool cell_is_value(struct view cell);

/* Each reads a cell that is neither blank nor lost. Their errors name no place. */
bool cell_duration(struct sheet *sheet, const struct sheet_column *column, struct view cell,
                   int64_t *ns, struct error *err);
bool cell_time(struct sheet *sheet, const struct sheet_column *column, struct view cell,
               int64_t *ns, struct error *err);
bool cell_frame(struct sheet *sheet, struct view cell, int64_t *out, struct error *err);
bool cell_arm(struct view cell, uint8_t *out, struct error *err);
bool cell_state(struct sheet *sheet, const struct sheet_column *column, struct view cell,
                double *out, struct error *err);

#endif
