#include "clients/importer/core/escapes.h"

#include <ctype.h>

enum {
    UNIT_BYTES = 6
};

static bool read_unit(struct view text, unsigned *out)
{
    if (text.size < UNIT_BYTES || !view_starts(text, "\\u"))
        return false;
    *out = 0;
    for (size_t i = 2; i < UNIT_BYTES; i++) {
        int digit = (unsigned char)text.bytes[i];
        if (!isxdigit(digit))
            return false;
        *out = *out << 4 | (unsigned)(isdigit(digit) ? digit - '0' : tolower(digit) - 'a' + 10);
    }
    return true;
}

size_t escape_decode(struct view text, struct buffer *out)
{
    static const char LETTERS[] = "\"\\/bfnrt", MEANINGS[] = "\"\\/\b\f\n\r\t";
    const char *letter = text.size > 1 ? memchr(LETTERS, text.bytes[1], sizeof LETTERS - 1) : NULL;
    if (letter) {
        buffer_append(out, &MEANINGS[letter - LETTERS], 1);
        return 2;
    }
    unsigned high, low;
    if (!read_unit(text, &high))
        return 0;
    bool pair = high >> 10 == 0xD800 >> 10 && read_unit(view_after(text, UNIT_BYTES), &low) &&
                low >> 10 == 0xDC00 >> 10;
    append_code_point(out, pair ? 0x10000 + ((high & 0x3FF) << 10) + (low & 0x3FF) : high);
    return pair ? ESCAPE_MAX_BYTES : UNIT_BYTES;
}
