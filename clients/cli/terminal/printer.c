#include "clients/cli/terminal/printer.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    USUAL_COLUMNS = 80,
    PROSE_COLUMNS = 100, /* longer lines are hard to read, however wide the window */
    DEEPEST_HANG = 30,
    JSON_DIGITS = 15, /* what the daemon sends; more would show the error of binary fractions */
};

struct printer printer_open(FILE *file)
{
    struct printer printer = {.file = file, .locale = glyphs_locale()};
    const char *term = getenv("TERM"), *no_colour = getenv("NO_COLOR");
    printer.terminal = isatty(fileno(file)) && !(term && strcmp(term, "dumb") == 0);
    printer.colour = printer.terminal && !(no_colour && *no_colour);
    struct winsize window = {0};
    if (printer.terminal) {
        ioctl(fileno(file), TIOCGWINSZ, &window);
        printer.columns = window.ws_col ? window.ws_col : USUAL_COLUMNS;
    }
    return printer;
}

void printer_close(struct printer *printer)
{
    if (printer->locale)
        freelocale(printer->locale);
}

static void note_failure(struct printer *printer, int code)
{
    if (!printer->failure)
        printer->failure = code;
}

void printer_show(struct printer *printer)
{
    if (!printer->failure && fflush(printer->file) != 0)
        note_failure(printer, errno);
}

bool printer_flush(struct printer *printer, struct error *err)
{
    printer_show(printer);
    return !printer->failure ||
           error_set(err, "cannot write the output: %s", strerror(printer->failure));
}

static void put(struct printer *printer, const char *bytes, size_t size)
{
    if (!printer->failure && fwrite(bytes, 1, size, printer->file) < size)
        note_failure(printer, errno);
}

static void put_styled(struct printer *printer, enum style style, const char *bytes, size_t size)
{
    static const char *const CODES[] = {
        [STYLE_BOLD] = "\033[1m",   [STYLE_DIM] = "\033[2m",       [STYLE_GOOD] = "\033[1;32m",
        [STYLE_BAD] = "\033[1;31m", [STYLE_UNSURE] = "\033[1;33m", [STYLE_PLAIN] = "\033[0m",
    };
    bool coloured = printer->colour && style != STYLE_PLAIN && size > 0;
    if (coloured)
        put(printer, CODES[style], strlen(CODES[style]));
    put(printer, bytes, size);
    if (coloured)
        put(printer, CODES[STYLE_PLAIN], strlen(CODES[STYLE_PLAIN]));
}

static void release(struct printer *printer, struct buffer *text)
{
    if (text->failed)
        note_failure(printer, ENOMEM);
    buffer_free(text);
}

void printer_format(struct buffer *out, const char *format, va_list arguments)
{
    char *raw;
    if (vasprintf(&raw, format, arguments) < 0) {
        out->failed = true;
        return;
    }
    glyphs_escape(raw, out);
    free(raw);
}

void print_text(struct printer *printer, enum style style, const char *format, ...)
{
    struct buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    printer_format(&text, format, arguments);
    va_end(arguments);
    put_styled(printer, style, buffer_text(&text), text.size);
    release(printer, &text);
}

void print_spaces(struct printer *printer, size_t count)
{
    while (count-- > 0)
        put(printer, " ", 1);
}

void print_newline(struct printer *printer)
{
    put(printer, "\n", 1);
}

/* The bytes of the words that fit. A word is never broken, so that a URL stays a link. */
static size_t words_that_fit(const struct printer *printer, const char *text, size_t at_column)
{
    if (!printer->columns)
        return strlen(text);
    size_t limit = printer->columns < PROSE_COLUMNS ? printer->columns : PROSE_COLUMNS, size = 0;
    while (text[size]) {
        size_t word = strspn(text + size, " ");
        word += strcspn(text + size + word, " ");
        at_column += glyphs_width(printer->locale, text + size, word);
        if (at_column > limit && size > 0)
            break;
        size += word;
    }
    return size;
}

static void put_wrapped(struct printer *printer, enum style style, const char *text, size_t column)
{
    size_t hang = column <= DEEPEST_HANG ? column : 4;
    for (;; column = hang) {
        size_t size = words_that_fit(printer, text, column);
        put_styled(printer, style, text, size);
        print_newline(printer);
        text += size + strspn(text + size, " ");
        if (!*text)
            return;
        print_spaces(printer, hang);
    }
}

void print_paragraph(struct printer *printer, enum style style, const char *label,
                     const char *format, ...)
{
    struct buffer lead = {0}, text = {0};
    va_list arguments;
    va_start(arguments, format);
    printer_format(&text, format, arguments);
    va_end(arguments);
    glyphs_escape(label, &lead);

    put_styled(printer, style, buffer_text(&lead), lead.size);
    put_wrapped(printer, lead.size ? STYLE_PLAIN : style, buffer_text(&text),
                glyphs_width(printer->locale, buffer_text(&lead), lead.size));
    release(printer, &lead);
    release(printer, &text);
}

void print_heading(struct printer *printer, const char *heading)
{
    print_newline(printer);
    print_paragraph(printer, STYLE_BOLD, "", "%s", heading);
}

void print_json_text(struct printer *printer, const char *json)
{
    struct buffer text = {0};
    glyphs_escape_json(json, &text);
    put(printer, buffer_text(&text), text.size);
    release(printer, &text);
}

void print_json(struct printer *printer, const json_t *value)
{
    size_t layout = printer->terminal ? JSON_INDENT(2) : JSON_COMPACT;
    char *json = json_dumps(value, layout | JSON_REAL_PRECISION(JSON_DIGITS));
    if (!json) {
        note_failure(printer, ENOMEM);
        return;
    }
    print_json_text(printer, json);
    print_newline(printer);
    free(json);
}

void print_erase(struct printer *printer)
{
    static const char ERASE[] = "\r\033[K";
    put(printer, ERASE, sizeof ERASE - 1);
}
