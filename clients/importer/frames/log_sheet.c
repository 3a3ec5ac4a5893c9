#include "clients/importer/frames/log_sheet.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>

#include "clients/importer/table/figure.h"
#include "clients/importer/table/sheet.h"

enum {
    MAX_PREAMBLE_ROWS = 200,
};

static bool is_titled(struct view title, struct view name)
{
    size_t at = 0;
    for (size_t i = 0; i < title.size; i++) {
        int letter = tolower((unsigned char)title.bytes[i]);
        if (letter == ' ' || letter == '_' || letter == '-')
            continue;
        if (at == name.size || letter != name.bytes[at++])
            return false;
    }
    return at == name.size;
}

size_t log_column(const struct csv *header, const char *names)
{
    while (*names) {
        struct view name = {names, strcspn(names, "|")};
        for (size_t i = 0; i < header->count; i++) {
            if (is_titled(header->cells[i], name))
                return i;
        }
        names += name.size + (names[name.size] == '|');
    }
    return LOG_NO_COLUMN;
}

/* "12.545" may be thousands, but "0.012" in the same file says that it is not. */
static char find_decimal_mark(struct csv *csv)
{
    struct error ignored;
    int points = 0, commas = 0;
    while (csv_next(csv, &ignored) && csv->count > 0) {
        for (size_t i = 0; i < csv->count; i++) {
            struct figure figure;
            bool plain = figure_read(csv->cells[i], &figure) && figure.suffix.size == 0;
            points += plain && figure.decimal_mark == '.';
            commas += plain && figure.decimal_mark == ',';
        }
    }
    return (char)(points == commas ? 0 : points > commas ? '.' : ',');
}

static bool has_header(struct view head, char delimiter, log_header_test *is_header,
                       char *decimal_mark)
{
    struct error ignored;
    struct csv csv = {.delimiter = delimiter};
    bool found = false;
    if (!input_open(&(struct input_options){.memory = head}, &csv.input, &ignored))
        return false;
    for (int i = 0; !found && i < MAX_PREAMBLE_ROWS && csv_next(&csv, &ignored) && csv.count; i++)
        found = is_header(&csv);
    if (found && decimal_mark)
        *decimal_mark = find_decimal_mark(&csv);
    input_close(csv.input);
    csv_free(&csv);
    return found;
}

/* 0 if no delimiter shows a header. */
static char find_delimiter(struct view head, log_header_test *is_header, char *decimal_mark)
{
    const char *delimiter = ",;\t|";
    while (*delimiter && !has_header(head, *delimiter, is_header, decimal_mark))
        delimiter++;
    return *delimiter;
}

bool log_sheet_recognises(struct view head, log_header_test *is_header)
{
    return find_delimiter(head, is_header, NULL) != '\0';
}

static bool is_note(const struct csv *csv)
{
    size_t filled = 0;
    bool has_values = false;
    for (size_t i = 0; i < csv->count && (filled < 2 || !has_values); i++) {
        filled += csv->cells[i].size > 0;
        has_values = has_values || cell_is_value(csv->cells[i]);
    }
    return filled < 2 || !has_values || layout_is_remark(csv) || layout_is_summary(csv->cells[0]);
}

static bool take_row(struct log_sheet *sheet, const struct log_reader *reader, void *context,
                     struct error *err)
{
    const struct csv *csv = &sheet->csv;
    bool is_short = csv->count < sheet->least_cells;
    if (!csv->terminated && (is_short || input_is_cut_off(csv->input))) {
        import_cut_off(sheet->import);
    } else if (reader->is_header(csv)) {
        reader->header(context, csv);
        sheet->least_cells = csv->count;
    } else if (sheet->least_cells == 0) {
        return reader->preamble(context, sheet, err);
    } else if (is_note(csv)) {
        builder_tally_line(sheet->import->builder, "Skipped rows of totals or notes", csv->line);
    } else {
        sheet->least_cells = is_short ? csv->count : sheet->least_cells;
        return reader->row(context, sheet, err);
    }
    return true;
}

bool log_sheet_read(struct import *import, const struct log_reader *reader, void *context,
                    struct error *err)
{
    struct log_sheet sheet = {.import = import, .csv.input = import->input};
    struct view head;
    if (!import_head(import, &head, err))
        return false;
    if (!(sheet.csv.delimiter = find_delimiter(head, reader->is_header, &sheet.decimal_mark)))
        return error_input(err, "no header row was found; it should be like %s", reader->example);
    const char *mark = import_setting(import, "decimal");
    if (mark)
        sheet.decimal_mark = view_among(view_of(mark), "comma") ? ',' : '.';

    bool ok;
    while ((ok = csv_next(&sheet.csv, err)) && sheet.csv.count > 0) {
        if (!take_row(&sheet, reader, context, err)) {
            ok = error_at(err, "line %" PRId64, sheet.csv.line);
            break;
        }
    }
    csv_free(&sheet.csv);
    return ok;
}

struct view log_text(const struct log_sheet *sheet, size_t column)
{
    struct view cell = csv_cell(&sheet->csv, column);
    return cell_is_blank(cell) || cell_is_lost(cell) ? view_of("") : cell;
}

static bool read_decimal(const struct log_sheet *sheet, struct view cell, struct figure *out)
{
    if (!figure_read(cell, out))
        return false;
    if (out->doubtful_mark && sheet->decimal_mark && out->doubtful_mark != sheet->decimal_mark)
        out->value.exponent += 3;
    return true;
}

double log_number(const struct log_sheet *sheet, size_t column)
{
    struct figure figure;
    if (!read_decimal(sheet, csv_cell(&sheet->csv, column), &figure))
        return NAN;
    double value = decimal_real(figure.value);
    return isfinite(value) ? value : NAN;
}

bool log_duration(const struct log_sheet *sheet, size_t column, int power, int64_t *out,
                  struct error *err)
{
    struct view cell = log_text(sheet, column);
    struct figure figure;
    *out = DURATION_LOST;
    if (cell.size == 0)
        return true;
    bool numeric = read_decimal(sheet, cell, &figure);
    if (numeric && figure.suffix.size > 0)
        power = time_unit_named(figure.suffix);
    if (numeric ? power == UNIT_UNKNOWN : !cell_is_value(cell))
        return error_input(err, "\"%.*s\" in column %zu is not a time; correct it, or write NA",
                           VIEW_QUOTED(cell), column + 1);
    if (!numeric || !decimal_scale(figure.value, power, out) || *out < 0 ||
        *out > MODEL_MAX_VALUE) {
        *out = DURATION_LOST;
        builder_tally_line(sheet->import->builder, "Impossible times, kept as lost readings",
                           sheet->csv.line);
    }
    return true;
}
