#include <inttypes.h>
#include <stdlib.h>

#include "clients/importer/core/dictionary.h"
#include "clients/importer/table/sheet.h"

/* East Asian keyboards type "（ms）" with the full-width forms, U+FF01 to U+FF5E. */
static char *copy_narrowed(struct view cell)
{
    char *copy = malloc(cell.size + 1), *out = copy;
    const unsigned char *at = (const unsigned char *)cell.bytes;
    while (copy && *at) {
        int form = at[0] == 0xEF && (at[1] | 1) == 0xBD ? (at[1] & 1) << 6 | (at[2] & 0x3F) : 0;
        bool wide = form >= 1 && form <= 0x5E;
        *out++ = (char)(wide ? ' ' + form : *at);
        at += wide ? 3 : 1;
    }
    if (copy)
        *out = '\0';
    return copy;
}

static bool copy_titles(struct sheet *sheet, struct error *err)
{
    const struct csv *csv = &sheet->csv;
    sheet->columns = calloc(csv->count + 1, sizeof *sheet->columns);
    if (!sheet->columns)
        return error_memory(err);
    for (size_t i = 0; i < csv->count; i++) {
        struct view cell = csv->cells[i];
        if (i == 0 && cell.size > 1 && cell.bytes[0] == '#') /* as NumPy and gnuplot write it */
            cell = view_trim(view_after(cell, 1));
        sheet->columns[sheet->column_count++].title = copy_narrowed(cell);
        if (!sheet->columns[i].title)
            return error_memory(err);
    }
    return true;
}

static bool is_ignored(const struct sheet *sheet, const struct sheet_column *column)
{
    const char *list = import_setting(sheet->import, "ignore");
    while (list && *list) {
        size_t size = strcspn(list, ",");
        struct view name = view_trim((struct view){list, size});
        if (view_is(name, column->title) || view_is(name, column->name))
            return true;
        list += size + (list[size] == ',');
    }
    return false;
}

static bool read_heading(struct sheet *sheet, size_t index, struct view unit, struct error *err)
{
    struct sheet_column *column = &sheet->columns[index];
    struct heading *heading = &column->heading;
    *heading = heading_read(view_of(column->title),
                            *column->title && heading_is_unit(unit) ? unit : view_of(""));
    column->name = strndup(heading->name.bytes, heading->name.size);
    if (!column->name)
        return error_memory(err);
    const char *setting = import_setting(sheet->import, "unit");
    column->unit_in_header = heading->unit != UNIT_UNKNOWN;
    if (setting && !column->unit_in_header)
        heading->unit = time_unit_named(view_of(setting));
    if (heading->role == ROLE_REASONS)
        heading->field = STATE_THROTTLE;
    if (!*column->title && index > 0)
        heading->role = ROLE_OTHER;
    if (is_ignored(sheet, column))
        heading->role = ROLE_NONE;
    return true;
}

static size_t count_passes(const struct sheet *sheet)
{
    size_t count = 0;
    for (size_t i = 0; i < sheet->column_count; i++) {
        const struct heading *heading = &sheet->columns[i].heading;
        count += heading->role == ROLE_DURATION && heading->kind == KIND_PASS;
    }
    return count;
}

/* The first column in a role serves. Any other is left out, with a warning once it has a value. */
static size_t take_role(struct sheet *sheet, enum role role, enum state_field field)
{
    size_t found = NO_COLUMN;
    for (size_t i = 0; i < sheet->column_count; i++) {
        struct heading *heading = &sheet->columns[i].heading;
        if (heading->role != role || heading->field != field)
            continue;
        if (found == NO_COLUMN)
            found = i;
        else
            heading->role = ROLE_OTHER;
    }
    return found;
}

static void find_totals(struct sheet *sheet)
{
    bool has_passes = count_passes(sheet) > 0;
    sheet->total_column = sheet->frame_time_column = NO_COLUMN;
    for (size_t i = sheet->column_count; i-- > 0;) {
        struct heading *heading = &sheet->columns[i].heading;
        if (heading->role == ROLE_DURATION && heading->kind == KIND_FRAME)
            sheet->frame_time_column = i;
        if (heading->role == ROLE_TOTAL && has_passes)
            sheet->total_column = i;
        else if (heading->role == ROLE_TOTAL)
            heading->kind = KIND_PASS;
    }
}

static void assign_roles(struct sheet *sheet)
{
    sheet->frame_column = take_role(sheet, ROLE_FRAME, 0);
    sheet->time_column = take_role(sheet, ROLE_TIME, 0);
    sheet->arm_column = take_role(sheet, ROLE_ARM, 0);
    for (enum state_field field = 0; field < STATE_FIELD_COUNT; field++)
        take_role(sheet, ROLE_STATE, field);
    find_totals(sheet);
}

static bool check_distinct(const struct sheet *sheet, struct error *err)
{
    struct dictionary names = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < sheet->column_count; i++) {
        const struct sheet_column *column = &sheet->columns[i];
        uint32_t number;
        size_t before = names.count;
        if (column->heading.role <= ROLE_TOTAL)
            ok = dictionary_add(&names, view_of(column->name), &number, err) &&
                 (number == before ||
                  error_input(err, "line %" PRId64 ": two columns are named \"%.80s\"; rename one",
                              sheet->layout.header_line, column->name));
    }
    dictionary_free(&names);
    return ok;
}

bool sheet_read_header(struct sheet *sheet, struct error *err)
{
    struct csv *csv = &sheet->csv;
    if (!copy_titles(sheet, err) || !csv_next(csv, err))
        return false;
    bool has_units = layout_is_unit_row(csv);
    for (size_t i = 0; i < sheet->column_count; i++) {
        if (!read_heading(sheet, i, csv_cell(csv, has_units ? i : NO_COLUMN), err))
            return false;
    }
    assign_roles(sheet);
    return check_distinct(sheet, err) && (!has_units || csv_next(csv, err));
}
