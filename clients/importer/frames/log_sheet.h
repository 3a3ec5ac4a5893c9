/* log_sheet: the rows of a tool's CSV log, as the tool wrote them or a spreadsheet saved them.
 * Errors name the line. */
#ifndef GEAR_LOG_SHEET_H
#define GEAR_LOG_SHEET_H
#include "clients/importer/core/csv.h"
#include "clients/importer/frames/frame_log.h"

#define LOG_NO_COLUMN SIZE_MAX

struct log_sheet {
    struct import *import;
    struct csv csv;
    char decimal_mark;
    size_t least_cells; /* that a row has had */
};

typedef bool log_header_test(const struct csv *row);

struct log_reader {
    log_header_test *is_header;
    const char *example; /* a header, for the error when there is none */

    /* For each row above the first header, each header, and each row of data. */
    bool (*preamble)(void *context, const struct log_sheet *sheet, struct error *err);
    void (*header)(void *context, const struct csv *row);
    bool (*row)(void *context, const struct log_sheet *sheet, struct error *err);
};

bool log_sheet_recognises(struct view head, log_header_test *is_header);

/* Skips and counts notes and totals, and leaves out a last row that was cut short. */
bool log_sheet_read(struct import *import, const struct log_reader *reader, void *context,
                    struct error *err);

/* The column of the first of `names`, such as "gpubusy|msgpubusy", that the header has. Case,
 * spaces, dashes and underscores in the header do not count. */
size_t log_column(const struct csv *header, const char *names);

/* The cell, or nothing if it is missing. */
struct view log_text(const struct log_sheet *sheet, size_t column);

/* NAN if the cell holds no finite number. */
double log_number(const struct log_sheet *sheet, size_t column);

/* `power` of ten makes it nanoseconds. What is missing or impossible is lost; text is an error. */
bool log_duration(const struct log_sheet *sheet, size_t column, int power, int64_t *out,
                  struct error *err);

#endif
