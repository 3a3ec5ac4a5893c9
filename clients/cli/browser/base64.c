#include "clients/cli/browser/base64.h"

#include <stdint.h>
#include <string.h>

static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

bool base64_decode(const char *text, struct buffer *out, struct error *err)
{
    size_t count = strcspn(text, "="), size = 0;
    char *bytes = buffer_reserve(out, count / 4 * 3 + 2);
    if (!bytes)
        return error_memory(err);
    uint32_t bits = 0, waiting = 0;
    for (size_t i = 0; i < count; i++) {
        const char *digit = strchr(DIGITS, text[i]);
        if (!digit)
            return error_set(err, "the browser sent broken base64");
        bits = (bits << 6 | (uint32_t)(digit - DIGITS)) & 0xFFFF;
        waiting += 6;
        if (waiting >= 8) {
            waiting -= 8;
            bytes[size++] = (char)(bits >> waiting);
        }
    }
    buffer_grew(out, size);
    return true;
}
