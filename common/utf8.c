#include "common/utf8.h"

size_t utf8_character_size(const char *text, size_t size)
{
    const unsigned char *bytes = (const unsigned char *)text;
    if (size == 0 || bytes[0] < 0x80)
        return size > 0 && bytes[0] != 0;

    size_t length = bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : 2;
    if (bytes[0] < 0xC2 || bytes[0] > 0xF4 || length > size)
        return 0;
    /* The second byte's range excludes overlong forms, surrogates and values past U+10FFFF. */
    unsigned low = bytes[0] == 0xE0 ? 0xA0 : bytes[0] == 0xF0 ? 0x90 : 0x80;
    unsigned high = bytes[0] == 0xED ? 0x9F : bytes[0] == 0xF4 ? 0x8F : 0xBF;
    if (bytes[1] < low || bytes[1] > high)
        return 0;
    for (size_t i = 2; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
    }
    return length;
}

bool utf8_valid(const char *text, size_t size)
{
    for (size_t at = 0, length; at < size; at += length) {
        length = utf8_character_size(text + at, size - at);
        if (length == 0)
            return false;
    }
    return true;
}

size_t utf8_repair(const char *text, size_t size, char *out, size_t capacity)
{
    size_t written = 0;
    for (size_t at = 0; at < size;) {
        size_t length = utf8_character_size(text + at, size - at);
        const char *character = length ? text + at : "\xEF\xBF\xBD";
        size_t needed = length ? length : 3;
        if (needed > capacity - written)
            break;
        for (size_t i = 0; out && i < needed; i++)
            out[written + i] = character[i];
        written += needed;
        at += length ? length : 1;
    }
    return written;
}
