#include "clients/importer/table/layout.h"

#include "clients/importer/table/figure.h"
#include "clients/importer/table/heading.h"

enum {
    MAX_JUDGED_LINES = 300
};

#define SUMMARY_WORDS                                                                              \
    "total|totals|grand total|subtotal|sum|average|avg|mean|median|min|minimum|max|maximum|"       \
    "stdev|stddev|std|count|p50|p90|p95|p99"

struct row {
    size_t filled, numbers, time_headings;
    size_t width; /* up to its last filled cell */
    bool points, commas;
};

/* A row of text, and what the rows below it say for its being the header. */
struct candidate {
    struct layout layout;
    size_t cell_count;
    size_t rows, numeric_rows; /* the second are mostly numbers */
    bool points, commas;
};

bool layout_is_unit_row(const struct csv *csv)
{
    size_t units = 0, others = 0;
    for (size_t i = 0; i < csv->count; i++) {
        if (heading_is_unit(csv->cells[i]))
            units++;
        else if (!view_among(csv->cells[i], "|-|unit|units"))
            others++;
    }
    return units > 0 && others == 0;
}

/* Such as "#N/A", "#DIV/0!" or, in a narrow column, "#####". */
static bool is_spreadsheet_error(const struct csv *csv)
{
    struct view first = csv->cells[0];
    return csv->count > 1 && first.size > 1 &&
           strspn(first.bytes, "#ABCDEFGHIJKLMNOPQRSTUVWXYZ/0!?") == first.size;
}

bool layout_is_remark(const struct csv *csv)
{
    struct view first = csv->cells[0];
    if ((view_starts(first, "#") && !view_among(first, "#n/a") && !is_spreadsheet_error(csv)) ||
        view_starts(first, "//"))
        return true;
    bool ruled = false;
    for (size_t i = 0; i < csv->count; i++) {
        if (strspn(csv->cells[i].bytes, "-=:+") != csv->cells[i].size)
            return false;
        ruled = ruled || csv->cells[i].size > 2;
    }
    return ruled;
}

bool layout_is_summary(struct view label)
{
    label.size -= label.size > 0 && label.bytes[label.size - 1] == ':';
    return view_among(label, SUMMARY_WORDS);
}

static struct row describe(const struct csv *csv)
{
    struct row row = {0};
    for (size_t i = 0; i < csv->count; i++) {
        struct view cell = csv->cells[i];
        struct figure figure;
        if (cell.size == 0)
            continue;
        row.filled++;
        row.width = i + 1;
        if (figure_read(cell, &figure) && (!figure.suffix.size || heading_is_unit(figure.suffix))) {
            row.numbers++;
            row.points = row.points || figure.decimal_mark == '.';
            row.commas = row.commas || figure.decimal_mark == ',';
        } else if (cell.size < 200 && heading_read(cell, view_of("")).unit != UNIT_UNKNOWN) {
            row.time_headings++;
        }
    }
    return row;
}

static void count_row(struct candidate *candidate, const struct row *row)
{
    candidate->rows++;
    if (row->width > candidate->cell_count)
        return;
    size_t width = candidate->layout.width;
    candidate->layout.score += 2 * (int64_t)(row->numbers < width ? row->numbers : width);
    candidate->numeric_rows += 2 * row->numbers > row->filled;
    candidate->points = candidate->points || row->points;
    candidate->commas = candidate->commas || row->commas;
}

/* A later row of text never displaces a header that is as wide and has data: it is a fault in
 * that table, and taking it would silently drop the rows above. */
static void keep_better(struct candidate *best, const struct candidate *next)
{
    bool settled = best->numeric_rows > 0 && best->layout.width >= next->layout.width;
    if (!settled && next->layout.score > best->layout.score)
        *best = *next;
}

static bool opens_table(const struct csv *csv, const struct row *row, const struct candidate *open)
{
    if (row->numbers > 0)
        return false;
    if (open->layout.width == 0)
        return true;
    if (open->rows == 0 && layout_is_unit_row(csv))
        return false;
    if (layout_is_remark(csv) && row->filled <= open->layout.width && open->layout.width > 1)
        return false;
    return open->numeric_rows == 0 || row->filled > open->layout.width;
}

static struct layout best_with(struct view head, char delimiter)
{
    struct error ignored;
    struct csv csv = {.delimiter = delimiter};
    struct candidate best = {0}, open = {0};
    if (!input_open(&(struct input_options){.memory = head}, &csv.input, &ignored))
        return best.layout;
    while (csv_next(&csv, &ignored) && csv.count > 0 && csv.line <= MAX_JUDGED_LINES) {
        struct row row = describe(&csv);
        if (opens_table(&csv, &row, &open)) {
            keep_better(&best, &open);
            struct layout layout = {delimiter, csv.line, row.filled, 0, (int64_t)row.time_headings};
            open = (struct candidate){.layout = layout, .cell_count = csv.count};
        } else if (!layout_is_remark(&csv)) {
            count_row(&open, &row);
        }
    }
    keep_better(&best, &open);
    input_close(csv.input);
    csv_free(&csv);
    if (best.points != best.commas)
        best.layout.decimal_mark = best.points ? '.' : ',';
    return best.layout;
}

static bool is_binary(struct view head)
{
    return memchr(head.bytes, '\0', head.size < 512 ? head.size : 512) != NULL;
}

bool layout_find(struct view head, struct layout *out)
{
    *out = (struct layout){0};
    for (const char *delimiter = ",\t;|"; *delimiter && !is_binary(head); delimiter++) {
        struct layout layout = best_with(head, *delimiter);
        bool wider = layout.width > 1 && out->width <= 1;
        bool narrower = layout.width <= 1 && out->width > 1;
        if (layout.score > 0 && (wider || (layout.score > out->score && !narrower)))
            *out = layout;
    }
    return out->score > 0;
}
