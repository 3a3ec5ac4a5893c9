#include <stdlib.h>

#include "clients/importer/table/figure.h"
#include "clients/importer/table/sheet.h"
#include "common/names.h"
#include "common/throttle.h"
#include "common/units.h"

#define NOT_FINITE "nan|-nan|inf|+inf|-inf|infinity|-infinity|∞|-nan(ind)"

bool cell_is_blank(struct view cell)
{
    return cell.size == 0 || (!view_starts_with_digit(cell) && view_among(cell, "-|--|–|—"));
}

bool cell_is_lost(struct view cell)
{
    return !view_starts_with_digit(cell) &&
           view_among(cell, "na|n/a|#n/a|[n/a]|n.a.|null|nil|\\n|lost|unknown|none");
}

bool cell_is_value(struct view cell)
{
    struct figure figure;
    if (figure_read(cell, &figure))
        return figure.suffix.size == 0 || heading_is_unit(figure.suffix);
    return view_among(cell, NOT_FINITE);
}

static bool settle_doubt(struct sheet *sheet, struct view cell, struct figure *figure,
                         struct error *err)
{
    char mark = sheet->layout.decimal_mark;
    bool semicolons = sheet->layout.delimiter == ';' && sheet->layout.width > 1;
    if (!mark && !semicolons && figure->doubtful_mark == ',')
        return error_input(err,
                           "the comma in \"%.*s\" could mark decimals or thousands; say "
                           "which with --decimal comma or --decimal point",
                           VIEW_QUOTED(cell));
    if (!mark && semicolons) {
        mark = sheet->layout.decimal_mark = figure->doubtful_mark;
        builder_warn(sheet->builder,
                     "Numbers such as \"%.*s\" were read as decimals. If they are "
                     "thousands, import the file again with --decimal %s.",
                     VIEW_QUOTED(cell), mark == ',' ? "point" : "comma");
    }
    if (mark && mark != figure->doubtful_mark)
        figure->value.exponent += 3;
    return true;
}

static bool read_figure(struct sheet *sheet, struct view cell, struct figure *out,
                        struct error *err)
{
    if (figure_read(cell, out) && (out->suffix.size == 0 || heading_is_unit(out->suffix)))
        return !out->doubtful_mark || settle_doubt(sheet, cell, out, err);
    return error_input(err,
                       "\"%.*s\" is not a %snumber; correct it, write NA for a lost reading, "
                       "or leave the column out with --ignore",
                       VIEW_QUOTED(cell), view_among(cell, NOT_FINITE) ? "finite " : "");
}

static bool read_ns(struct sheet *sheet, const struct sheet_column *column, struct view cell,
                    int64_t *ns, struct error *err)
{
    struct figure figure;
    if (!read_figure(sheet, cell, &figure, err))
        return false;
    enum time_unit unit =
        figure.suffix.size ? time_unit_named(figure.suffix) : column->heading.unit;
    if (unit == UNIT_UNKNOWN && figure.suffix.size)
        return error_input(err, "\"%.*s\" is not a time; leave the column out with --ignore",
                           VIEW_QUOTED(cell));
    if (unit == UNIT_UNKNOWN)
        return error_input(err,
                           "it has no unit; write the header as \"%.80s (ms)\", or pass --unit "
                           "with ns, us, ms or s. If it holds no times, leave it out with --ignore",
                           column->name);
    return decimal_scale(figure.value, unit, ns) ||
           error_input(err, "\"%.*s\" is too large for a time; check the unit", VIEW_QUOTED(cell));
}

bool cell_duration(struct sheet *sheet, const struct sheet_column *column, struct view cell,
                   int64_t *ns, struct error *err)
{
    return read_ns(sheet, column, cell, ns, err) &&
           (*ns >= 0 ||
            error_input(err, "the duration %.*s is negative; write NA for a lost reading",
                        VIEW_QUOTED(cell)));
}

/* Reads "2026-03-01 12:00:00.5", with slashes or dashes, or a time of day alone. */
static bool read_clock_time(struct sheet *sheet, struct view cell, int64_t *ns, struct error *err)
{
    struct buffer text = {0};
    bool dated = strcspn(cell.bytes, ":") > 2;
    buffer_print(&text, "%s%s%.*s", dated ? "" : "1970-01-01 ", cell.bytes[1] == ':' ? "0" : "",
                 VIEW_QUOTED(cell));
    for (size_t i = 0; i < text.size; i++) {
        if (text.bytes[i] == '/' || text.bytes[i] == ',')
            text.bytes[i] = text.bytes[i] == '/' ? '-' : '.';
    }
    bool ok = timestamp_parse(buffer_text(&text), ns, err);
    if (ok && dated && sheet->origin_ns == TIME_UNKNOWN &&
        !strpbrk(strchr(cell.bytes, ':'), "Zz+-"))
        builder_warn(sheet->builder, "The times name no zone, and were read as UTC.");
    buffer_free(&text);
    return ok;
}

bool cell_time(struct sheet *sheet, const struct sheet_column *column, struct view cell,
               int64_t *ns, struct error *err)
{
    if (!(strchr(cell.bytes, ':') ? read_clock_time(sheet, cell, ns, err)
                                  : read_ns(sheet, column, cell, ns, err)))
        return false;
    if (sheet->origin_ns == TIME_UNKNOWN) {
        sheet->origin_ns = *ns > MODEL_MAX_VALUE / 2 ? *ns : 0;
        if (*ns >= YEAR_2001_UNIX_NS)
            builder_clock(sheet->builder, *ns);
    }
    return (!__builtin_sub_overflow(*ns, sheet->origin_ns, ns) && *ns >= -MODEL_MAX_VALUE &&
            *ns <= MODEL_MAX_VALUE) ||
           error_input(err, "\"%.*s\" is more than 104 days from the first row; check the unit",
                       VIEW_QUOTED(cell));
}

bool cell_frame(struct sheet *sheet, struct view cell, int64_t *out, struct error *err)
{
    struct figure figure;
    bool numeric = figure_read(cell, &figure) && figure.suffix.size == 0;
    if (numeric && figure.doubtful_mark && figure.doubtful_mark != sheet->layout.decimal_mark &&
        (figure.doubtful_mark == ',' || sheet->layout.decimal_mark))
        figure.value.exponent += 3;
    return (numeric && decimal_whole(figure.value, out) && *out >= 0 && *out <= MODEL_MAX_VALUE) ||
           error_input(err,
                       "\"%.*s\" is not a frame number, which is whole and not negative; if "
                       "the column holds frame times, write its header as \"frame (ms)\"",
                       VIEW_QUOTED(cell));
}

static bool read_flag(struct view cell, bool *out)
{
    struct figure figure;
    int64_t whole;
    if (figure_read(cell, &figure) && decimal_whole(figure.value, &whole)) {
        *out = whole == 1;
        return whole == 0 || whole == 1;
    }
    *out = view_among(cell, "true|yes");
    return *out || view_among(cell, "false|no");
}

bool cell_arm(struct view cell, uint8_t *out, struct error *err)
{
    bool modified = view_among(cell, "b|modified");
    if (!modified && !view_among(cell, "a|baseline") && !read_flag(cell, &modified))
        return error_input(err,
                           "\"%.*s\" is not an arm; use 0 for the baseline and 1 for the "
                           "modified shader",
                           VIEW_QUOTED(cell));
    *out = modified;
    return true;
}

static bool read_reasons(struct sheet *sheet, struct view cell, double *out, struct error *err)
{
    int64_t bits;
    if (view_starts(cell, "0x"))
        bits = (int64_t)(strtoull(cell.bytes, NULL, 16) & INT32_MAX);
    else if (!cell_frame(sheet, cell, &bits, err))
        return error_input(err,
                           "\"%.*s\" is not a set of NVML clock event bits; leave the column "
                           "out with --ignore",
                           VIEW_QUOTED(cell));
    *out = throttle_from_nvml((uint64_t)bits);
    return true;
}

bool cell_state(struct sheet *sheet, const struct sheet_column *column, struct view cell,
                double *out, struct error *err)
{
    enum state_field field = column->heading.field;
    bool flag;
    if (column->heading.role == ROLE_REASONS)
        return read_reasons(sheet, cell, out, err);
    if ((state_type(field) == STATE_BOOLEAN || field == STATE_THROTTLE) && read_flag(cell, &flag)) {
        *out = flag && field == STATE_THROTTLE ? THROTTLE_OTHER : flag;
        return true;
    }
    if (state_type(field) == STATE_BOOLEAN)
        return error_input(err, "\"%.*s\" is neither true nor false", VIEW_QUOTED(cell));
    if (state_type(field) == STATE_WORD)
        return state_parse_word(field, cell.bytes, out, err);

    struct figure figure;
    int power = column->heading.power;
    if (!read_figure(sheet, cell, &figure, err))
        return false;
    if (!heading_state_power(field, figure.suffix, &power))
        return error_input(err, "\"%.*s\" has the wrong unit for %s", VIEW_QUOTED(cell),
                           state_name(field));
    figure.value.exponent += power;
    *out = decimal_real(figure.value);
    return true;
}
