#include "clients/importer/table/figure.h"

enum {
    MAX_FIGURE_BYTES = 80
};

/* The digits of a number, and how its marks divide them. */
struct shape {
    char plain[MAX_FIGURE_BYTES + 1]; /* without any marks */
    size_t size, digit_count;
    size_t mark_count;
    char first_mark, last_mark; /* '.', ',' or, for any kind of space or apostrophe, ' ' */
    size_t first_group, last_group;
};

/* The size of a mark that has a digit after it. */
static size_t mark_size(struct view text)
{
    static const char *const MARKS[] = {".", ",", " ", "'", "\u00A0", "\u202F", "\u2009", "\u2019"};
    for (size_t i = 0; text.size > 1 && i < COUNT_OF(MARKS); i++) {
        if (view_starts(text, MARKS[i]) &&
            view_starts_with_digit(view_after(text, strlen(MARKS[i]))))
            return strlen(MARKS[i]);
    }
    return 0;
}

static bool add_mark(struct shape *shape, char mark)
{
    if (shape->mark_count++ == 0) {
        shape->first_mark = shape->last_mark = mark;
        shape->first_group = shape->last_group;
    } else if (shape->last_group != 3 || shape->last_mark != shape->first_mark) {
        return false;
    }
    shape->last_mark = mark;
    shape->last_group = 0;
    return true;
}

static bool take_shape(struct view *text, struct shape *shape)
{
    while (shape->size < MAX_FIGURE_BYTES) {
        size_t size = 1;
        if (view_starts_with_digit(*text)) {
            shape->plain[shape->size++] = text->bytes[0];
            shape->digit_count++;
            shape->last_group++;
        } else if ((size = mark_size(*text)) == 0) {
            return shape->digit_count > 0;
        } else if (!add_mark(shape, strchr(".,", text->bytes[0]) ? text->bytes[0] : (char)' ')) {
            return false;
        }
        *text = view_after(*text, size);
    }
    return false;
}

/* Decides whether the last mark is the decimal one. The others must divide thousands. */
static bool settle_marks(const struct shape *shape, struct figure *out)
{
    char last = shape->last_mark;
    bool leads_thousands = shape->first_group >= 1 && shape->first_group <= 3 &&
                           shape->plain[shape->size - shape->digit_count] != '0';
    bool fraction = last != ' ' && (shape->mark_count == 1 || last != shape->first_mark);
    if (fraction)
        out->value.exponent -= (int)shape->last_group;
    if (fraction && shape->mark_count == 1) {
        *(leads_thousands && shape->last_group == 3 ? &out->doubtful_mark : &out->decimal_mark) =
            last;
        return true;
    }
    if (last != ' ')
        out->decimal_mark = (last == '.') == fraction ? '.' : ',';
    return leads_thousands && (fraction || shape->last_group == 3);
}

static void take_exponent(struct view *text, struct figure *out)
{
    char one[8] = "1";
    size_t size = text->size < sizeof one - 1 ? text->size : sizeof one - 1;
    struct decimal power;
    if (size == 0 || (text->bytes[0] | 0x20) != 'e')
        return;
    memcpy(one + 1, text->bytes, size);
    size = decimal_read((struct view){one, size + 1}, &power) - 1;
    *text = view_after(*text, size);
    out->value.exponent += power.exponent;
    if (size > 0 && out->doubtful_mark) {
        out->decimal_mark = out->doubtful_mark;
        out->doubtful_mark = 0;
    }
}

static bool read_marked(struct view cell, struct figure *out)
{
    struct shape shape = {0};
    if (view_starts(cell, "'")) /* how a spreadsheet keeps a number as text */
        cell = view_after(cell, 1);
    if (view_starts(cell, "-") || view_starts(cell, "\u2212"))
        shape.plain[shape.size++] = '-';
    if (shape.size || view_starts(cell, "+"))
        cell = view_after(cell, view_starts(cell, "\u2212") ? strlen("\u2212") : 1);
    if (!take_shape(&cell, &shape))
        return false;
    decimal_read((struct view){shape.plain, shape.size}, &out->value);
    if (shape.mark_count > 0 && !settle_marks(&shape, out))
        return false;
    if (shape.mark_count == 0 && view_starts(cell, "."))
        cell = view_after(cell, 1);
    take_exponent(&cell, out);
    out->suffix = view_trim(cell);
    for (; cell.size > 0; cell = view_after(cell, 1)) {
        if (view_starts_with_digit(cell))
            return false;
    }
    return true;
}

bool figure_read(struct view cell, struct figure *out)
{
    *out = (struct figure){.suffix = view_of("")};
    bool plain = !memchr(cell.bytes, '.', cell.size) && decimal_parse(cell, &out->value);
    return plain || read_marked(cell, out);
}
