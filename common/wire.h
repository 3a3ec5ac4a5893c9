/* wire: the constants and the header of the protocol in schema/wire.md. batcher.h writes batches,
 * and batch.h reads them. Freestanding. */
#ifndef GEAR_WIRE_H
#define GEAR_WIRE_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define WIRE_MAGIC "GEAR"
#define WIRE_DEFAULT_ENDPOINT "tcp://127.0.0.1:4328"

enum {
    WIRE_VERSION = 1,
    WIRE_HEADER_BYTES = 32,
    WIRE_MAX_MESSAGE_BYTES = 1 << 20,
    WIRE_MAX_RECORD_SAMPLES = 16384,
};

enum wire_type {
    WIRE_BATCH = 1,
    WIRE_REPLY = 2,
};

enum wire_flag {
    WIRE_IMPORT = 1,
};

enum wire_status {
    WIRE_STORED,
    WIRE_RESEND,
    WIRE_LATER,
    WIRE_REFUSED,
    WIRE_TOO_MUCH,
};

enum record_type {
    RECORD_FIELD = 1,
    RECORD_CLOCK,
    RECORD_SERIES,
    RECORD_SHADER,
    RECORD_USES,
    RECORD_SAMPLES,
    RECORD_READING,
    RECORD_LOST,
    RECORD_WARNING,
    RECORD_END,
    RECORD_ATTACH,
    RECORD_UNKNOWN, /* any type from a later release */
};

enum outcome {
    OUTCOME_COMPLETE,
    OUTCOME_INTERRUPTED,
    OUTCOME_DISCARD,
    /* A launcher sends these once its program has gone. They speak for the unended writers. */
    OUTCOME_PROGRAM_STOPPED, /* on purpose: they are complete */
    OUTCOME_PROGRAM_GONE,    /* they are silent, with no need to wait for that */
};

struct wire_header {
    uint8_t version;
    uint8_t type;  /* enum wire_type */
    uint8_t flags; /* enum wire_flag in a batch, enum wire_status in a reply */
    uint32_t size;
    uint32_t sequence;
    uint64_t run, writer;
};

/* Writes WIRE_HEADER_BYTES, always as the current version. */
void wire_header_write(const struct wire_header *header, uint8_t *out);

/* False unless the bytes open with a whole header. It checks only the magic. */
bool wire_header_read(const void *bytes, size_t size, struct wire_header *out);

struct run_id {
    char text[17];
};

struct run_id wire_id_text(uint64_t run);
bool wire_id_parse(const char *text, uint64_t *out); /* exactly 16 hex digits, not all 0 */

static inline uint64_t wire_zigzag(uint64_t value)
{
    return value << 1 ^ (0 - (value >> 63));
}

static inline uint64_t wire_unzigzag(uint64_t value)
{
    return value >> 1 ^ (0 - (value & 1));
}

#endif
