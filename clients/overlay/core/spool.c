#include "clients/overlay/core/spool.h"

#include "common/wire.h"

size_t spool_room(const struct spool *spool)
{
    return spool->capacity_bytes - (spool->used_bytes - spool->stored_bytes);
}

static void trim(struct spool *spool)
{
    spool->used_bytes -= spool->stored_bytes;
    __builtin_memmove(spool->memory, spool->memory + spool->stored_bytes, spool->used_bytes);
    spool->stored_bytes = 0;
    spool->trimmed = true;
}

bool spool_add(void *context, const uint8_t *batch, size_t size)
{
    struct spool *spool = context;
    if (size > spool_room(spool))
        return false;
    if (size > spool->capacity_bytes - spool->used_bytes)
        trim(spool);
    __builtin_memcpy(spool->memory + spool->used_bytes, batch, size);
    spool->used_bytes += size;
    return true;
}

static bool header_at(const struct spool *spool, size_t offset, struct wire_header *out)
{
    return wire_header_read(spool->memory + offset, spool->used_bytes - offset, out);
}

bool spool_acknowledge(struct spool *spool, uint32_t sequence)
{
    struct wire_header header;
    while (header_at(spool, spool->stored_bytes, &header) && header.sequence <= sequence) {
        spool->stored_bytes += header.size;
        spool->stored = header.sequence;
    }
    return sequence >= spool->stored;
}

size_t spool_waiting(const struct spool *spool, size_t most_bytes)
{
    struct wire_header header;
    size_t size = 0;
    while (header_at(spool, spool->stored_bytes + size, &header) &&
           header.size <= most_bytes - size &&
           header.sequence - spool->stored <= SPOOL_MOST_AT_ONCE)
        size += header.size;
    return size;
}
