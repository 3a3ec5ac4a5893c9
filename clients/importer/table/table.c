#include "clients/importer/table/table.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "clients/importer/table/sheet.h"

static bool blame(const struct sheet *sheet, size_t index, struct error *err)
{
    return error_at(err, "line %" PRId64 ", column \"%.80s\"", sheet->csv.line,
                    sheet->columns[index].title);
}

static bool is_missing(struct view cell)
{
    return cell_is_blank(cell) || cell_is_lost(cell);
}

/* Reads the frame, the time and the arm that the row's samples share. */
static bool read_moment(struct sheet *sheet, struct sample *out, struct error *err)
{
    struct view frame = csv_cell(&sheet->csv, sheet->frame_column);
    struct view time = csv_cell(&sheet->csv, sheet->time_column);
    *out = (struct sample){DURATION_LOST, TIME_UNKNOWN, sheet->row_count, 0};
    if (sheet->frame_column != NO_COLUMN && is_missing(frame)) {
        out->frame = FRAME_NONE;
        builder_tally_line(sheet->builder, "Rows without a frame number", sheet->csv.line);
    } else if (frame.size && !cell_frame(sheet, frame, &out->frame, err)) {
        return blame(sheet, sheet->frame_column, err);
    }
    if (!is_missing(time) &&
        !cell_time(sheet, &sheet->columns[sheet->time_column], time, &out->start_ns, err))
        return blame(sheet, sheet->time_column, err);
    return sheet->arm_column == NO_COLUMN ||
           cell_arm(csv_cell(&sheet->csv, sheet->arm_column), &out->arm, err) ||
           blame(sheet, sheet->arm_column, err);
}

/* A column named "time" may really hold durations, and then it wanders. */
static bool check_order(const struct sheet *sheet, const struct sample *moment, struct error *err)
{
    if (moment->start_ns == TIME_UNKNOWN || moment->start_ns >= sheet->last.start_ns ||
        moment->frame < sheet->last.frame)
        return true;
    error_input(err, "the time goes backwards. This column should say when each frame began; if "
                     "it holds durations, give it the name of a pass");
    return blame(sheet, sheet->time_column, err);
}

/* Rows of one frame add up, so a second recording in the file would double every cost. */
static bool check_frame_is_new(struct sheet *sheet, int64_t frame, struct error *err)
{
    if (sheet->frame_column == NO_COLUMN || frame == FRAME_NONE || frame == sheet->last.frame)
        return true;
    int64_t block = frame / 64;
    uint32_t index;
    if (!dictionary_add(&sheet->frame_blocks, DICTIONARY_KEY(block), &index, err))
        return false;
    if (index == sheet->frame_block_count &&
        !ARRAY_PUSH(sheet->frames_seen, sheet->frame_block_count))
        return error_memory(err);
    uint64_t bit = UINT64_C(1) << frame % 64;
    bool is_new = !(sheet->frames_seen[index] & bit);
    sheet->frames_seen[index] |= bit;
    if (is_new)
        return true;
    error_input(err,
                "frame %" PRId64 " came earlier too. Give each recording a file of its own, "
                "or count the rows as frames by leaving this column out with --ignore",
                frame);
    return blame(sheet, sheet->frame_column, err);
}

/* Without frame times, a series that is not measurable still says when each frame began. */
static bool add_frame_start(struct sheet *sheet, struct sample moment, struct error *err)
{
    static const struct series_spec SPEC = {
        .kind = KIND_FRAME,
        .name = "frame",
        .flags = SERIES_NOT_MEASURABLE,
        .columns = COLUMN_STARTS | COLUMN_FRAMES,
    };
    if (sheet->frame_time_column != NO_COLUMN || moment.start_ns == TIME_UNKNOWN ||
        !sheet->has_durations || (sheet->frame_series && moment.frame == sheet->last.frame))
        return true;
    return (sheet->frame_series ||
            builder_series(sheet->builder, &SPEC, &sheet->frame_series, err)) &&
           builder_sample(sheet->builder, sheet->frame_series, moment, err);
}

static bool declare(struct sheet *sheet, struct sheet_column *column, uint32_t parent,
                    struct error *err)
{
    enum kind kind = column->heading.kind;
    bool timed = kind == KIND_FRAME && sheet->time_column != NO_COLUMN;
    struct series_spec spec = {
        parent, kind, "", column->name, 0, COLUMN_FRAMES | (timed ? COLUMN_STARTS : 0U),
    };
    sheet->has_durations = true;
    return column->series || builder_series(sheet->builder, &spec, &column->series, err);
}

static bool declare_with_total(struct sheet *sheet, struct sheet_column *column, struct error *err)
{
    if (sheet->total_column == NO_COLUMN || column->heading.kind != KIND_PASS)
        return declare(sheet, column, 0, err);
    struct sheet_column *total = &sheet->columns[sheet->total_column];
    if (total->heading.role != ROLE_TOTAL)
        return declare(sheet, column, 0, err);
    return declare(sheet, total, 0, err) && declare(sheet, column, total->series, err);
}

static bool add_duration(struct sheet *sheet, struct sheet_column *column, struct view cell,
                         struct sample sample, struct error *err)
{
    bool may_hold_times = column->used || column->heading.unit != UNIT_UNKNOWN;
    if (cell_is_blank(cell) || (!may_hold_times && cell_is_lost(cell))) {
        column->gaps++;
        return true;
    }
    column->used = column->used || !cell_is_lost(cell);
    return (cell_is_lost(cell) || cell_duration(sheet, column, cell, &sample.duration_ns, err)) &&
           (column->series || declare_with_total(sheet, column, err)) &&
           builder_sample(sheet->builder, column->series, sample, err);
}

static void leave_out(struct sheet *sheet, struct sheet_column *column, const char *why)
{
    column->heading.role = ROLE_NONE;
    builder_warn(sheet->builder, "Left out column %td, \"%.80s\", which %s.",
                 column - sheet->columns + 1, column->title, why);
}

static bool add_state(struct sheet *sheet, struct sheet_column *column, struct view cell,
                      const struct sample *moment, struct error *err)
{
    double value = NAN;
    bool timeless = sheet->time_column == NO_COLUMN;
    if (cell_is_blank(cell) || (moment->start_ns == TIME_UNKNOWN && !timeless))
        return true;
    if (!cell_is_lost(cell) && !cell_state(sheet, column, cell, &value, err))
        return false;
    if (!timeless)
        return builder_poll(sheet->builder, column->heading.field, moment->start_ns, value, err);
    if (!column->used)
        column->steady_value = value;
    column->used = true;
    if (value != column->steady_value)
        leave_out(sheet, column, "changes, but no time column says when");
    return true;
}

/* A pass might be called "sample" too, and must not vanish without a word. */
static void check_counts_rows(struct sheet *sheet, struct sheet_column *column, struct view cell)
{
    struct error ignored;
    int64_t count;
    if (cell_frame(sheet, cell, &count, &ignored) && count >= column->latest_count)
        column->latest_count = count;
    else
        leave_out(sheet, column, "is named like an index; if it is a pass, add its unit");
}

static bool holds_text(const struct sheet_column *column, struct view cell)
{
    return !column->used && !column->unit_in_header && !is_missing(cell) && !cell_is_value(cell);
}

static void leave_out_text(struct sheet *sheet, struct sheet_column *column)
{
    column->text_line = sheet->csv.line;
    leave_out(sheet, column, "holds text");
}

/* A slip in a pass's first cell must not take the whole pass out of the verdict. */
static bool check_still_text(const struct sheet_column *column, struct view cell, struct error *err)
{
    return column->heading.unit == UNIT_UNKNOWN || !cell_is_value(cell) ||
           error_input(err,
                       "this is a number, but line %" PRId64 " holds text; correct that, "
                       "write NA for a lost reading, or leave the column out with --ignore",
                       column->text_line);
}

static bool add_cell(struct sheet *sheet, struct sheet_column *column, struct view cell,
                     const struct sample *moment, struct error *err)
{
    enum role role = column->heading.role;
    if (column->text_line)
        return check_still_text(column, cell, err);
    if (role == ROLE_PASS_NAME && holds_text(column, cell))
        return error_input(err, "this table seems to have a row for each pass; pivot it to a "
                                "column for each pass, or leave this column out with --ignore");
    if (role == ROLE_STATE || role == ROLE_REASONS)
        return add_state(sheet, column, cell, moment, err);
    if (role == ROLE_ROW && !is_missing(cell))
        check_counts_rows(sheet, column, cell);
    else if (role <= ROLE_TOTAL && holds_text(column, cell))
        leave_out_text(sheet, column);
    else if (role <= ROLE_TOTAL)
        return add_duration(sheet, column, cell, *moment, err);
    else if ((role == ROLE_OTHER || role == ROLE_PASS_NAME) && !is_missing(cell))
        leave_out(sheet, column,
                  *column->title ? "is neither a duration nor a state" : "has no name");
    return true;
}

static bool add_row(struct sheet *sheet, struct error *err)
{
    struct sample moment;
    if (!read_moment(sheet, &moment, err) || !check_frame_is_new(sheet, moment.frame, err) ||
        !check_order(sheet, &moment, err))
        return false;
    for (size_t i = 0; i < sheet->column_count; i++) {
        if (!add_cell(sheet, &sheet->columns[i], csv_cell(&sheet->csv, i), &moment, err))
            return blame(sheet, i, err);
    }
    if (!add_frame_start(sheet, moment, err))
        return error_at(err, "line %" PRId64, sheet->csv.line);
    sheet->last = moment;
    sheet->row_count++;
    return true;
}

static bool repeats_header(const struct sheet *sheet)
{
    for (size_t i = 0; i < sheet->column_count; i++) {
        if (!view_is(csv_cell(&sheet->csv, i), sheet->columns[i].title))
            return false;
    }
    return true;
}

/* Totals under the data, or a line of prose. */
static bool is_footer(const struct sheet *sheet)
{
    const struct csv *csv = &sheet->csv;
    size_t first = 0, filled = 0;
    while (csv->cells[first].size == 0)
        first++;
    struct view label = csv->cells[first];
    if (view_starts_with_digit(label) || is_missing(label) || cell_is_value(label))
        return false;
    for (size_t i = first; i < csv->count; i++)
        filled += csv->cells[i].size > 0;
    return layout_is_summary(label) || (filled == 1 && sheet->layout.width > 1 && first == 0);
}

static bool check_width(struct sheet *sheet, struct error *err)
{
    const struct csv *csv = &sheet->csv;
    for (size_t i = sheet->column_count; i < csv->count; i++) {
        if (csv->cells[i].size > 0)
            return error_input(err,
                               "line %" PRId64 " has %zu cells, and the header on line %" PRId64
                               " has %zu; name every column, and quote numbers that hold commas",
                               csv->line, csv->count, sheet->layout.header_line,
                               sheet->column_count);
    }
    sheet->has_short_rows = sheet->has_short_rows || csv->count < sheet->layout.width;
    return true;
}

static bool is_cut_short(const struct sheet *sheet)
{
    bool stands_out = sheet->csv.count < sheet->layout.width && !sheet->has_short_rows;
    return !sheet->csv.terminated && (stands_out || input_is_cut_off(sheet->import->input));
}

static bool take_row(struct sheet *sheet, struct error *err)
{
    if (layout_is_remark(&sheet->csv) || repeats_header(sheet))
        return true;
    if (is_footer(sheet))
        builder_tally_line(sheet->builder, "Skipped rows of totals or notes", sheet->csv.line);
    else if (is_cut_short(sheet))
        import_cut_off(sheet->import);
    else
        return check_width(sheet, err) && add_row(sheet, err);
    return true;
}

static bool finish_column(struct sheet *sheet, const struct sheet_column *column, struct error *err)
{
    const struct heading *heading = &column->heading;
    if (column->series && column->gaps > 0 && heading->kind != KIND_PROBE)
        builder_warn(
            sheet->builder,
            "Column \"%.80s\" is empty in %" PRId64 " of %" PRId64
            " rows, which count as frames where it did not run. Write NA for a lost reading.",
            column->title, column->gaps, sheet->row_count);
    bool steady = column->used && (heading->role == ROLE_STATE || heading->role == ROLE_REASONS);
    return !steady || builder_poll(sheet->builder, heading->field, 0, column->steady_value, err) ||
           error_at(err, "column \"%.80s\"", column->title);
}

static bool finish(struct sheet *sheet, struct error *err)
{
    for (size_t i = 0; i < sheet->column_count; i++) {
        if (!finish_column(sheet, &sheet->columns[i], err))
            return false;
    }
    if (sheet->row_count == 0)
        return error_input(err, "there are no rows under the header on line %" PRId64,
                           sheet->layout.header_line);
    return sheet->has_durations || import_setting(sheet->import, "into") ||
           error_input(err,
                       "no column under the header on line %" PRId64 " holds durations; name "
                       "one like \"lighting (ms)\", or add state readings to a run with --into RUN",
                       sheet->layout.header_line);
}

static bool read_rows(struct sheet *sheet, struct error *err)
{
    struct csv *csv = &sheet->csv;
    do {
        if (!csv_next(csv, err))
            return false;
    } while (csv->count > 0 && csv->line < sheet->layout.header_line);
    if (!sheet_read_header(sheet, err))
        return false;
    while (csv->count > 0) {
        if (!take_row(sheet, err) || !csv_next(csv, err))
            return false;
    }
    return finish(sheet, err);
}

static bool find_layout(struct sheet *sheet, struct error *err)
{
    struct view head;
    if (!import_head(sheet->import, &head, err))
        return false;
    if (!layout_find(head, &sheet->layout))
        return error_input(err, "no header row was found; start with one like frame,lighting_ms");
    const char *mark = import_setting(sheet->import, "decimal");
    if (mark)
        sheet->layout.decimal_mark = view_among(view_of(mark), "comma") ? ',' : '.';
    sheet->csv = (struct csv){.input = sheet->import->input, .delimiter = sheet->layout.delimiter};
    return true;
}

bool table_recognises(struct view head)
{
    struct layout layout;
    return layout_find(head, &layout);
}

bool table_read(struct import *import, struct error *err)
{
    builder_require_timings(import->builder);
    struct sheet sheet = {
        .import = import,
        .builder = import->builder,
        .last = {.start_ns = TIME_UNKNOWN, .frame = FRAME_NONE},
        .origin_ns = TIME_UNKNOWN,
    };
    bool ok = find_layout(&sheet, err) && read_rows(&sheet, err);
    for (size_t i = 0; i < sheet.column_count; i++) {
        free(sheet.columns[i].title);
        free(sheet.columns[i].name);
    }
    free(sheet.columns);
    free(sheet.frames_seen);
    dictionary_free(&sheet.frame_blocks);
    csv_free(&sheet.csv);
    return ok;
}
