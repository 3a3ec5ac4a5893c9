/* utf8: checks and repairs text. Freestanding: it calls no library function. */
#ifndef GEAR_UTF8_H
#define GEAR_UTF8_H
#include <stdbool.h>
#include <stddef.h>

/* The size of the character at `text`, or 0 if it is NUL, malformed or cut off. */
size_t utf8_character_size(const char *text, size_t size);

/* True if the bytes are well-formed UTF-8 without NUL. */
bool utf8_valid(const char *text, size_t size);

/* Copies whole characters while they fit, writing U+FFFD for each bad byte. Returns the bytes
 * written and adds no terminator. With `out` NULL it only measures. */
size_t utf8_repair(const char *text, size_t size, char *out, size_t capacity);

#endif
