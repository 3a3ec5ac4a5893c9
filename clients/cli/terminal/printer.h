/* printer: the one way to stdout and stderr. It escapes all that it is given, so a caller cannot
 * forget to, and a line ends only where the caller ends it. Colour and wrapping are for terminals:
 * in a log a sentence stays on one line, where grep finds it. */
#ifndef GEAR_PRINTER_H
#define GEAR_PRINTER_H
#include <jansson.h>
#include <stdarg.h>
#include <stdio.h>

#include "clients/cli/terminal/glyphs.h"

enum style {
    STYLE_PLAIN,
    STYLE_BOLD,
    STYLE_DIM,
    STYLE_GOOD,
    STYLE_BAD,
    STYLE_UNSURE,
};

struct printer {
    FILE *file;
    bool terminal;  /* one that can redraw a line */
    bool colour;    /* a terminal, and NO_COLOR is not set */
    size_t columns; /* of the terminal; 0 is no limit */
    locale_t locale;
    int failure; /* the errno of the first write that failed, or 0 */
};

struct printer printer_open(FILE *file);
void printer_close(struct printer *printer); /* leaves the file open */

/* Shows what was printed so far. A failure is kept for printer_flush to report. */
void printer_show(struct printer *printer);

/* Fails if anything printed so far was not written. */
bool printer_flush(struct printer *printer, struct error *err);

void print_text(struct printer *printer, enum style style, const char *format, ...) PRINTF_LIKE(3);
void print_spaces(struct printer *printer, size_t count);
void print_newline(struct printer *printer);

/* Whole lines: `label` in the style, then plain text, which wraps with a hanging indent. With an
 * empty label, the text takes the style. */
void print_paragraph(struct printer *printer, enum style style, const char *label,
                     const char *format, ...) PRINTF_LIKE(4);

/* After an empty line. */
void print_heading(struct printer *printer, const char *heading);

/* Indented on a terminal, and on one line elsewhere. */
void print_json(struct printer *printer, const json_t *value);
void print_json_text(struct printer *printer, const char *json);

/* Empties the line that the cursor is on. Only for a terminal. */
void print_erase(struct printer *printer);

/* Appends formatted text, escaped. */
void printer_format(struct buffer *out, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

#endif
