#include "daemon/store/seal.h"

#include <string.h>
#include <zlib.h>

struct seal {
    uint8_t bytes[SEAL_BYTES];
};

static struct seal seal_of(const void *bytes, size_t size, uint32_t start)
{
    uLong sum = crc32_z(start, bytes, size);
    return (struct seal){
        {(uint8_t)sum, (uint8_t)(sum >> 8), (uint8_t)(sum >> 16), (uint8_t)(sum >> 24)}};
}

void seal_append(struct buffer *value, uint32_t start)
{
    buffer_append(value, seal_of(value->bytes, value->size, start).bytes, SEAL_BYTES);
}

bool seal_holds(const void *bytes, size_t size, uint32_t start)
{
    if (size <= SEAL_BYTES)
        return false;
    size -= SEAL_BYTES;
    return memcmp((const char *)bytes + size, seal_of(bytes, size, start).bytes, SEAL_BYTES) == 0;
}
