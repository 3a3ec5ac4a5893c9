#include "clients/importer/core/view.h"

#include <ctype.h>
#include <strings.h>

#include "common/utf8.h"

#define NO_BREAK_SPACE "\xC2\xA0"

bool view_contains(struct view view, const char *text)
{
    return memmem(view.bytes, view.size, text, strlen(text)) != NULL;
}

bool view_among(struct view view, const char *words)
{
    for (;;) {
        size_t size = strcspn(words, "|");
        if (size == view.size && strncasecmp(words, view.bytes, size) == 0)
            return true;
        if (!words[size])
            return false;
        words += size + 1;
    }
}

static bool is_space(char byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

struct view view_trim(struct view view)
{
    for (;;) {
        if (view.size && is_space(view.bytes[0]))
            view = view_after(view, 1);
        else if (view.size && is_space(view.bytes[view.size - 1]))
            view.size--;
        else if (view_starts(view, NO_BREAK_SPACE))
            view = view_after(view, 2);
        else if (view.size >= 2 && view_is(view_after(view, view.size - 2), NO_BREAK_SPACE))
            view.size -= 2;
        else
            return view;
    }
}

void append_code_point(struct buffer *out, unsigned code_point)
{
    static const unsigned LEADS[] = {0, 0xC0, 0xE0, 0xF0};
    if (code_point > 0x10FFFF || (code_point >= 0xD800 && code_point <= 0xDFFF))
        code_point = 0xFFFD;
    unsigned more = code_point < 0x80 ? 0 : code_point < 0x800 ? 1 : code_point < 0x10000 ? 2 : 3;
    char bytes[4] = {(char)(LEADS[more] | code_point >> 6 * more)};
    for (unsigned i = 1; i <= more; i++)
        bytes[i] = (char)(0x80 | (code_point >> 6 * (more - i) & 0x3F));
    buffer_append(out, bytes, more + 1);
}

static unsigned from_windows_1252(unsigned char byte)
{
    static const unsigned short FROM_0X80[] = {
        0x20AC, 0xFFFD, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
        0x2039, 0x0152, 0xFFFD, 0x017D, 0xFFFD, 0xFFFD, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
        0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0xFFFD, 0x017E, 0x0178,
    };
    if (byte < 0x80)
        return 0xFFFD; /* only NUL comes here */
    return byte < 0xA0 ? FROM_0X80[byte - 0x80] : byte;
}

void view_append_utf8(struct view view, struct buffer *out)
{
    size_t done = 0;
    for (size_t i = 0; i < view.size;) {
        bool ascii = (signed char)view.bytes[i] > 0;
        size_t size = ascii ? 1 : utf8_character_size(view.bytes + i, view.size - i);
        if (size == 0) {
            buffer_append(out, view.bytes + done, i - done);
            append_code_point(out, from_windows_1252((unsigned char)view.bytes[i]));
            done = ++i;
        }
        i += size;
    }
    buffer_append(out, view.bytes + done, view.size - done);
}

static bool same_letter(char one, char other)
{
    return tolower((unsigned char)one) == tolower((unsigned char)other);
}

bool view_resembles(struct view view, const char *word)
{
    struct view other = view_of(word);
    while (view.size && other.size && same_letter(view.bytes[0], other.bytes[0])) {
        view = view_after(view, 1);
        other = view_after(other, 1);
    }
    while (view.size && other.size &&
           same_letter(view.bytes[view.size - 1], other.bytes[other.size - 1])) {
        view.size--;
        other.size--;
    }
    bool swapped = view.size == 2 && other.size == 2 && view.bytes[0] == other.bytes[1] &&
                   view.bytes[1] == other.bytes[0];
    return swapped || (view.size <= 1 && other.size <= 1);
}
