/* seal: a checksum at the end of a stored value. SQLite checks the structure of its pages, not what
 * they hold, and a changed bit must not become a wrong verdict.
 *
 * It is a little-endian u32: zlib's CRC-32 of the bytes before it, carried on from `start`. So it
 * also guards one number that is stored elsewhere. */
#ifndef GEAR_SEAL_H
#define GEAR_SEAL_H
#include <stdint.h>

#include "common/buffer.h"

enum {
    SEAL_BYTES = 4,
};

void seal_append(struct buffer *value, uint32_t start);

/* `size` includes the seal. */
bool seal_holds(const void *bytes, size_t size, uint32_t start);

#endif
