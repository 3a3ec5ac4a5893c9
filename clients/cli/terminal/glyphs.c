#include "clients/cli/terminal/glyphs.h"

#include <string.h>
#include <wchar.h>

#include "common/utf8.h"

enum {
    FIRST_COMBINING_MARK = 0x300,
};

struct glyph {
    unsigned code; /* the byte itself, if malformed */
    size_t size;
    bool malformed;
};

static struct glyph glyph_at(const char *text, const char *end)
{
    const unsigned char *bytes = (const unsigned char *)text;
    size_t size = utf8_character_size(text, (size_t)(end - text));
    if (size <= 1)
        return (struct glyph){bytes[0], 1, size == 0};
    unsigned code = bytes[0] & (0x7FU >> size);
    for (size_t i = 1; i < size; i++)
        code = code << 6 | (bytes[i] & 0x3FU);
    return (struct glyph){code, size, false};
}

static bool is_harmful(struct glyph glyph)
{
    static const unsigned RANGES[][2] = {
        {0x00, 0x1F},     {0x7F, 0x9F},     /* C0, delete and C1 */
        {0x061C, 0x061C}, {0x200E, 0x200F}, /* marks of direction */
        {0x2028, 0x202E},                   /* line separators, embeddings and overrides */
        {0x2066, 0x2069},                   /* isolates */
    };
    for (size_t i = 0; i < COUNT_OF(RANGES); i++) {
        if (glyph.code >= RANGES[i][0] && glyph.code <= RANGES[i][1])
            return true;
    }
    return glyph.malformed;
}

static void escape(const char *text, bool json, struct buffer *out)
{
    for (const char *end = text + strlen(text); text < end;) {
        struct glyph glyph = glyph_at(text, end);
        if (!is_harmful(glyph) || (json && glyph.code == '\n'))
            buffer_append(out, text, glyph.size);
        else if (json || glyph.size > 1)
            buffer_print(out, "\\u%04x", glyph.code);
        else if (glyph.code == '\n' || glyph.code == '\t')
            buffer_print(out, "\\%c", glyph.code == '\n' ? 'n' : 't');
        else
            buffer_print(out, "\\x%02x", glyph.code);
        text += glyph.size;
    }
}

void glyphs_escape(const char *text, struct buffer *out)
{
    escape(text, false, out);
}

void glyphs_escape_json(const char *json, struct buffer *out)
{
    escape(json, true, out);
}

locale_t glyphs_locale(void)
{
    locale_t locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    return locale ? locale : newlocale(LC_CTYPE_MASK, "en_US.UTF-8", (locale_t)0);
}

/* The locale is set only for this call: the importer shares the process, and counts on "C". */
static size_t width_of(locale_t locale, struct glyph glyph)
{
    if (glyph.code < FIRST_COMBINING_MARK || !locale)
        return 1;
    locale_t before = uselocale(locale);
    int width = wcwidth((wchar_t)glyph.code);
    uselocale(before);
    return width < 0 ? 1 : (size_t)width;
}

size_t glyphs_width(locale_t locale, const char *text, size_t size)
{
    size_t width = 0;
    for (const char *end = text + size; text < end;) {
        struct glyph glyph = glyph_at(text, end);
        width += width_of(locale, glyph);
        text += glyph.size;
    }
    return width;
}

void glyphs_shorten(locale_t locale, const char *text, size_t columns, struct buffer *out)
{
    size_t size = strlen(text), width = glyphs_width(locale, text, size);
    if (width <= columns) {
        buffer_append(out, text, size);
        return;
    }
    size_t tail = columns / 3, head = columns - tail - 1, at = 0;
    bool cut = false;
    for (const char *end = text + size; text < end;) {
        struct glyph glyph = glyph_at(text, end);
        size_t step = width_of(locale, glyph);
        /* A combining mark goes or stays with the letter before it. */
        bool in_tail = step ? at >= width - tail : at > width - tail;
        if (at + step <= head || in_tail) {
            buffer_append(out, text, glyph.size);
        } else if (!cut) {
            buffer_print(out, "…");
            cut = true;
        }
        at += step;
        text += glyph.size;
    }
}
