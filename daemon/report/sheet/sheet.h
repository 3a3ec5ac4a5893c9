/* sheet: a comparison or a check, laid out for people. It reads the document that the API returns,
 * so a report cannot disagree with it. Nothing here does I/O. */
#ifndef GEAR_SHEET_H
#define GEAR_SHEET_H
#include <jansson.h>
#include <stdint.h>

#include "common/buffer.h"

/* The Content-Security-Policy of the HTML report, which runs nothing and fetches nothing. */
#define SHEET_HTML_POLICY "default-src 'none'; style-src 'unsafe-inline'; img-src data:"

enum {
    SHEET_NAMED_RUNS = 5, /* on each side; the rest are counted */
};

/* All borrowed. */
struct sheet_options {
    const json_t *labels;   /* what to call runs, by id; may be NULL */
    bool links;             /* whether the document's `url` will lead anywhere */
    bool strict;            /* whether an undecided gate counts as a failure */
    int64_t from_ns, to_ns; /* the part of the runs that was judged, or TIME_UNKNOWN */
};

struct sheet_row {
    const json_t *series; /* of the document */
    json_t *distribution; /* the sheet's own; NULL unless the caller adds one, for HTML */
    bool fails;           /* it is one of those that made the verdict "slower" */
    bool notable;         /* it changed, or it leaves the verdict open */
    double weight;
    size_t place; /* in the document */
};

struct sheet {
    const json_t *document;
    struct sheet_options options;
    struct sheet_row *rows; /* the most pressing first; no probes, and none of incomparable runs */
    size_t row_count;
    struct sheet_row total; /* its `series` is NULL if it would only repeat a row */
    size_t omitted;         /* series that the document itself left out */
};

/* Borrows the document. False when out of memory. Close it either way. */
bool sheet_open(const json_t *document, struct sheet_options options, struct sheet *out);
void sheet_close(struct sheet *sheet);

/* Each appends a whole report. A lack of memory sets out->failed. */
typedef void sheet_printer(const struct sheet *sheet, struct buffer *out);
sheet_printer sheet_markdown, sheet_junit, sheet_html;

#endif
