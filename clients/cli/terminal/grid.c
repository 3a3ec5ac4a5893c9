#include "clients/cli/terminal/grid.h"

#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    GAP = 2,
    LONGEST_NAME = 80,  /* one long name must not push every row's figures out of sight */
    READABLE_NAME = 24, /* columns go before names get shorter than this */
    SHORTEST_NAME = 10,
};

struct grid_cell {
    size_t offset; /* of its text, which ends with a NUL */
    enum style style;
};

/* A width of 0 hides a column. */
struct widths {
    size_t of[GRID_MAX_COLUMNS];
};

void grid_cell(struct grid *grid, enum style style, const char *format, ...)
{
    struct grid_cell *cell = ARRAY_PUSH(grid->cells, grid->cell_count);
    if (!cell) {
        grid->texts.failed = true;
        return;
    }
    *cell = (struct grid_cell){grid->texts.size, style};
    va_list arguments;
    va_start(arguments, format);
    printer_format(&grid->texts, format, arguments);
    va_end(arguments);
    buffer_append(&grid->texts, "", 1);
}

void grid_text(struct grid *grid, const char *text)
{
    grid_cell(grid, STYLE_PLAIN, "%s", text);
}

void grid_skip_to(struct grid *grid, size_t column)
{
    while (!grid->texts.failed && grid->cell_count % grid->column_count != column)
        grid_text(grid, "");
}

static struct widths measure(const struct grid *grid, locale_t locale)
{
    struct widths widths = {{0}};
    for (size_t i = 0; i < grid->cell_count; i++) {
        const char *text = grid->texts.bytes + grid->cells[i].offset;
        size_t column = i % grid->column_count, width = glyphs_width(locale, text, strlen(text));
        size_t heading = strlen(grid->columns[column].heading);
        if (width > 0 && width < heading)
            width = heading;
        if (width > widths.of[column])
            widths.of[column] = width;
    }
    return widths;
}

static struct widths capped(const struct grid *grid, struct widths widths, size_t name_width)
{
    for (size_t i = 0; i < grid->column_count; i++) {
        if (grid->columns[i].content == GRID_NAME && widths.of[i] > name_width)
            widths.of[i] = name_width;
    }
    return widths;
}

static bool fits(struct widths widths, size_t room)
{
    size_t total = 0;
    for (size_t i = 0; i < GRID_MAX_COLUMNS; i++)
        total += widths.of[i] ? widths.of[i] + GAP : 0;
    return room == 0 || total <= room + GAP;
}

static bool drop_column(const struct grid *grid, struct widths *widths)
{
    int most = 0;
    size_t chosen = 0;
    for (size_t i = 0; i < grid->column_count; i++) {
        if (widths->of[i] && grid->columns[i].expendable > most) {
            most = grid->columns[i].expendable;
            chosen = i;
        }
    }
    if (most > 0)
        widths->of[chosen] = 0;
    return most > 0;
}

static struct widths lay_out(const struct grid *grid, const struct printer *printer)
{
    struct widths widths = measure(grid, printer->locale);
    while (!fits(capped(grid, widths, READABLE_NAME), printer->columns) &&
           drop_column(grid, &widths))
        continue;
    size_t name_width = LONGEST_NAME;
    while (name_width > SHORTEST_NAME && !fits(capped(grid, widths, name_width), printer->columns))
        name_width--;
    return capped(grid, widths, name_width);
}

/* `cells` is NULL for the headings. Spaces wait for text to follow, so no line ends with any. */
static void print_row(const struct grid *grid, const struct grid_cell *cells,
                      const struct widths *widths, struct printer *printer)
{
    struct buffer text = {0};
    for (size_t i = 0, spaces = 0; i < grid->column_count; i++) {
        if (!widths->of[i])
            continue;
        buffer_clear(&text);
        glyphs_shorten(printer->locale,
                       cells ? grid->texts.bytes + cells[i].offset : grid->columns[i].heading,
                       widths->of[i], &text);
        size_t slack = widths->of[i] - glyphs_width(printer->locale, buffer_text(&text), text.size);
        size_t before = grid->columns[i].content == GRID_FIGURE ? slack : 0;
        spaces += before;
        if (text.size > 0) {
            print_spaces(printer, spaces);
            print_text(printer, cells ? cells[i].style : STYLE_DIM, "%s", text.bytes);
            spaces = 0;
        }
        spaces += slack - before + GAP;
    }
    print_newline(printer);
    buffer_free(&text);
}

void grid_finish(struct grid *grid, struct printer *printer)
{
    assert(grid->column_count <= GRID_MAX_COLUMNS);
    if (grid->texts.failed) {
        printer->failure = ENOMEM;
    } else if (grid->cell_count > 0) {
        assert(grid->cell_count % grid->column_count == 0);
        struct widths widths = lay_out(grid, printer);
        print_row(grid, NULL, &widths, printer);
        for (size_t i = 0; i < grid->cell_count; i += grid->column_count)
            print_row(grid, grid->cells + i, &widths, printer);
    }
    free(grid->cells);
    buffer_free(&grid->texts);
}
