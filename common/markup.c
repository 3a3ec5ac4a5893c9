#include "common/markup.h"

#include <ctype.h>
#include <string.h>

#include "common/utf8.h"

#define REPLACEMENT "\xEF\xBF\xBD"
#define ZERO_WIDTH_SPACE "\xE2\x80\x8B"

static bool is_control(const unsigned char *at, size_t size)
{
    if (size == 1)
        return *at < 0x20 || *at == 0x7F;
    if (size == 2)
        return *at == 0xC2 && at[1] < 0xA0;
    bool overrides = at[1] == 0x80 && at[2] >= 0xA8 && at[2] <= 0xAE; /* U+2028 to U+202E */
    bool isolates = at[1] == 0x81 && at[2] >= 0xA6 && at[2] <= 0xA9;  /* U+2066 to U+2069 */
    return *at == 0xE2 && (overrides || isolates);
}

/* Appends the character at `at`, or what stands for it, and gives its size. */
static size_t append_character(struct buffer *out, const char *at, const char *end)
{
    size_t size = utf8_character_size(at, (size_t)(end - at));
    bool banned_in_xml =
        size == 3 && memcmp(at, "\xEF\xBF", 2) == 0 && (unsigned char)at[2] >= 0xBE;
    if (size == 0 || banned_in_xml)
        buffer_append(out, REPLACEMENT, strlen(REPLACEMENT));
    else if (is_control((const unsigned char *)at, size))
        buffer_append(out, " ", 1);
    else
        buffer_append(out, at, size);
    return size ? size : 1;
}

void markup_xml(struct buffer *out, const char *text)
{
    static const char SPECIAL[] = "&<>\"'";
    static const char *const ENTITIES[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    for (const char *end = text + strlen(text); text < end;) {
        const char *special = strchr(SPECIAL, *text);
        if (special)
            buffer_print(out, "%s", ENTITIES[special - SPECIAL]);
        text += special ? 1 : append_character(out, text, end);
    }
}

/* "- x" and "1. x" would open a list. */
static bool opens_list(const char *first, const char *at)
{
    if (at == first)
        return *at == '-' || *at == '+';
    return (*at == '.' || *at == ')') && (unsigned char)at[1] <= ' ' &&
           first + strspn(first, "0123456789") == at;
}

static bool follows(const char *first, const char *at, const char *word)
{
    size_t size = strlen(word), same = 0;
    while ((size_t)(at - first) >= size && same < size &&
           tolower((unsigned char)(at - size)[same]) == word[same])
        same++;
    return same == size;
}

/* GitHub looks for these in the rendered text, where a backslash is gone. */
static bool opens_link(const char *first, const char *at)
{
    if (*at == ':') {
        size_t emoji = strspn(at + 1, "abcdefghijklmnopqrstuvwxyz0123456789_+-");
        return at[1] == '/' || (emoji > 0 && at[1 + emoji] == ':');
    }
    if (*at == '#' || (*at == '-' && follows(first, at, "gh")))
        return isdigit((unsigned char)at[1]);
    return *at == '@' || (*at == '.' && follows(first, at, "www"));
}

void markup_markdown(struct buffer *out, const char *text, size_t most_bytes)
{
    while (*text && (unsigned char)*text <= ' ') /* an indent would open a block of code */
        text++;
    const char *at = text, *end = text + strlen(text);
    for (size_t start = out->size; at < end && out->size - start < most_bytes;) {
        bool breaks = opens_link(text, at);
        if (breaks && *at == '.') /* "www." is a link whatever follows it */
            buffer_print(out, ZERO_WIDTH_SPACE);
        if (strchr("\\`*_[]<>|~&#$!", *at) || opens_list(text, at))
            buffer_append(out, "\\", 1);
        breaks &= *at != '.';
        at += append_character(out, at, end);
        if (breaks)
            buffer_print(out, ZERO_WIDTH_SPACE);
    }
    if (at < end)
        buffer_print(out, "…");
}
