/* buffer: growable bytes and growable arrays. */
#ifndef GEAR_BUFFER_H
#define GEAR_BUFFER_H
#include <stdbool.h>
#include <stddef.h>

#include "common/error.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Zero is empty. After a failed allocation `failed` stays set and appends do nothing, so a
 * caller may append many times and check once. The bytes are always followed by a NUL. */
struct buffer {
    char *bytes;
    size_t size, capacity;
    bool failed;
};

/* Makes room for `more` bytes and returns where they go, or NULL. Finish with buffer_grew. */
char *buffer_reserve(struct buffer *buffer, size_t more);
void buffer_grew(struct buffer *buffer, size_t more);

void buffer_append(struct buffer *buffer, const void *bytes, size_t size);
void buffer_print(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2);
const char *buffer_text(const struct buffer *buffer); /* "" when empty */
void buffer_clear(struct buffer *buffer);             /* keeps the memory */
void buffer_free(struct buffer *buffer);

/* Adds a zeroed item to a malloc'ed array and returns it, or NULL when out of memory.
 * The capacity follows from the count, so the array must only ever grow through this call. */
#define ARRAY_PUSH(items, count) array_push(&(items), &(count), sizeof *(items))
void *array_push(void *items_address, size_t *count, size_t item_size);

#endif
