#include "common/buffer.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *buffer_reserve(struct buffer *buffer, size_t more)
{
    if (more >= SIZE_MAX / 2 - buffer->size)
        buffer->failed = true;
    if (buffer->failed)
        return NULL;

    size_t needed = buffer->size + more + 1;
    if (needed > buffer->capacity) {
        size_t capacity = needed > 2 * buffer->capacity ? needed + 63 : 2 * buffer->capacity;
        char *bytes = realloc(buffer->bytes, capacity);
        if (!bytes) {
            buffer->failed = true;
            return NULL;
        }
        buffer->bytes = bytes;
        buffer->capacity = capacity;
        bytes[buffer->size] = '\0';
    }
    return buffer->bytes + buffer->size;
}

void buffer_grew(struct buffer *buffer, size_t more)
{
    buffer->size += more;
    buffer->bytes[buffer->size] = '\0';
}

void buffer_append(struct buffer *buffer, const void *bytes, size_t size)
{
    char *end = buffer_reserve(buffer, size);
    if (!end || size == 0)
        return;
    memcpy(end, bytes, size);
    buffer_grew(buffer, size);
}

void buffer_print(struct buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int size = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);

    char *end = buffer_reserve(buffer, size < 0 ? SIZE_MAX : (size_t)size);
    if (!end)
        return;
    va_start(arguments, format);
    vsnprintf(end, (size_t)size + 1, format, arguments);
    va_end(arguments);
    buffer_grew(buffer, (size_t)size);
}

const char *buffer_text(const struct buffer *buffer)
{
    return buffer->bytes ? buffer->bytes : "";
}

void buffer_clear(struct buffer *buffer)
{
    buffer->size = 0;
    if (buffer->bytes)
        buffer->bytes[0] = '\0';
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (struct buffer){0};
}

void *array_push(void *items_address, size_t *count, size_t item_size)
{
    char *items;
    memcpy(&items, items_address, sizeof items);
    bool full = (*count & (*count - 1)) == 0; /* the capacity is the next power of two */
    if (full) {
        if (*count > SIZE_MAX / 2 / item_size)
            return NULL;
        items = realloc(items, (*count ? 2 * *count : 1) * item_size);
        if (!items)
            return NULL;
        memcpy(items_address, &items, sizeof items);
    }
    return memset(items + (*count)++ * item_size, 0, item_size);
}
