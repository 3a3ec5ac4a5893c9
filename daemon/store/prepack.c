#include "daemon/store/prepack.h"

#include <stdlib.h>
#include <string.h>

#include "common/batch.h"

enum {
    LEAST_BATCH_BYTES = 64 << 10,
    /* A chunk of a few samples is far larger than its record, so this bounds the memory. */
    LEAST_BYTES_PER_CHUNK = 512,
};

struct packing {
    struct chunk_codec *codec;
    size_t most_chunks;
    struct prepack prepack;
};

static bool pack_record(void *context, struct record *record, struct error *err)
{
    (void)err;
    struct packing *p = context;
    if (record->type != RECORD_SAMPLES)
        return record->type != RECORD_CLOCK;
    struct packed_chunk chunk;
    if (p->prepack.count == p->most_chunks ||
        !chunks_pack(p->codec, &record->samples.columns, &chunk))
        return false;
    struct packed_chunk *kept = ARRAY_PUSH(p->prepack.chunks, p->prepack.count);
    void *bytes = kept ? malloc(chunk.size) : NULL;
    if (!bytes)
        return false;
    *kept = chunk;
    kept->bytes = memcpy(bytes, chunk.bytes, chunk.size);
    return true;
}

struct prepack prepack_batch(const void *message, size_t size)
{
    if (size < LEAST_BATCH_BYTES)
        return (struct prepack){0};
    struct packing p = {.codec = chunk_codec_new(), .most_chunks = size / LEAST_BYTES_PER_CHUNK};
    struct batch_reader *reader = batch_reader_new();
    struct error unused = {0}; /* storing the batch finds the fault again, and tells of it */
    if (!p.codec || !reader || !batch_read(reader, message, size, pack_record, &p, &unused))
        prepack_free(&p.prepack);
    batch_reader_free(reader);
    chunk_codec_free(p.codec);
    return p.prepack;
}

void prepack_free(struct prepack *prepack)
{
    for (size_t i = 0; i < prepack->count; i++)
        free(prepack->chunks[i].bytes);
    free(prepack->chunks);
    *prepack = (struct prepack){0};
}
