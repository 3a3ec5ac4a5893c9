/* sample_rows: raw samples as a table with a row for each, for databases. docs/export.md has the
 * columns. A lack of memory sets the buffer's `failed`. */
#ifndef GEAR_SAMPLE_ROWS_H
#define GEAR_SAMPLE_ROWS_H
#include "daemon/analysis/run.h"

enum rows_format {
    ROWS_CSV,
    ROWS_NDJSON,
};

void sample_rows_header(enum rows_format format, struct buffer *out); /* NDJSON has none */

/* Appends the columns that all rows of a series share. The run needs only its outline. */
void sample_rows_prefix(enum rows_format format, const struct run *run, size_t series,
                        struct buffer *out);

/* Appends a row for each sample. `first` is the place of the first one in its series. */
void sample_rows_print(enum rows_format format, const struct buffer *prefix, int64_t first,
                       const struct samples *samples, struct buffer *out);

#endif
