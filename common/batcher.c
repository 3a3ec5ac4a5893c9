#include "common/batcher.h"

#include "common/blocks.h"
#include "common/fields.h"
#include "common/samples.h"
#include "common/utf8.h"

enum {
    UINT_MOST_BYTES = 10,
    /* A record's size is not known until it is written, so it gets a padded three-byte uint. */
    SIZE_BYTES = 3,
    /* A column's first value widens its whole block, which only a long column makes up for. */
    WORTH_BLOCKS = 8 * BLOCK_VALUES,
    SMALL_RECORD_MOST_BYTES = 3 * MODEL_MAX_NAME_BYTES + 128,
};

_Static_assert(MODEL_MAX_CONFIG_BYTES <= 2 * MODEL_MAX_NAME_BYTES, "a field is a small record");

static uint8_t *put_uint(uint8_t *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        *out++ = (uint8_t)(value | 0x80);
    *out++ = (uint8_t)value;
    return out;
}

static uint8_t *put_int(uint8_t *out, int64_t value)
{
    return put_uint(out, wire_zigzag((uint64_t)value));
}

static uint8_t *put_real(uint8_t *out, double value)
{
    union {
        double real;
        uint64_t bits;
    } pun = {value};
    for (unsigned i = 0; i < 8; i++)
        *out++ = (uint8_t)(pun.bits >> 8 * i);
    return out;
}

static uint8_t *put_long_text(uint8_t *out, const char *text, size_t limit)
{
    size_t size = 0;
    while (text && size < limit + 4 && text[size])
        size++;
    out = put_uint(out, utf8_repair(text, size, NULL, limit));
    return out + utf8_repair(text, size, (char *)out, limit);
}

static uint8_t *put_text(uint8_t *out, const char *text)
{
    return put_long_text(out, text, MODEL_MAX_NAME_BYTES);
}

static uint8_t *put_column(uint8_t *out, const int64_t *values, size_t count)
{
    if (values && count >= WORTH_BLOCKS)
        return blocks_write(values, count, out);
    uint64_t previous = 0;
    for (size_t i = 0; values && i < count; i++) {
        out = put_uint(out, wire_zigzag((uint64_t)values[i] - previous));
        previous = (uint64_t)values[i];
    }
    return out;
}

static uint8_t *put_samples(uint8_t *out, const struct samples_record *record)
{
    const struct samples *samples = &record->columns;
    out = put_uint(out, record->series);
    out = put_uint(out, samples->count);
    out = put_uint(out,
                   samples_columns(samples) | (samples->count >= WORTH_BLOCKS ? BLOCKS_FLAG : 0U));
    out = put_column(out, samples->durations_ns, samples->count);
    out = put_column(out, samples->starts_ns, samples->count);
    out = put_column(out, samples->frames, samples->count);
    for (size_t i = 0; samples->arms && i < samples->count; i++)
        *out++ = samples->arms[i];
    return out;
}

static uint8_t *put_series(uint8_t *out, const struct series_record *series)
{
    out = put_uint(put_uint(out, series->number), series->parent);
    out = put_uint(put_uint(out, series->kind), series->flags);
    return put_text(put_text(out, series->track), series->name);
}

static uint8_t *put_shader(uint8_t *out, const struct shader_record *shader)
{
    out = put_text(put_text(put_text(out, shader->name), shader->language), shader->hash);
    return put_long_text(out, shader->source, MODEL_MAX_SOURCE_BYTES);
}

static uint8_t *put_reading(uint8_t *out, const struct reading *reading)
{
    uint64_t extent = (uint64_t)reading->end_ns - (uint64_t)reading->start_ns + 1;
    out = put_int(put_uint(out, reading->field), reading->start_ns);
    out = put_uint(out, reading->end_ns == TIME_UNKNOWN ? 0 : extent);
    return put_real(out, reading->value);
}

static uint8_t *put_parts(uint8_t *out, const struct record *record)
{
    switch (record->type) {
    case RECORD_FIELD:
        return put_long_text(put_text(out, record->field.key), record->field.value,
                             field_limit(record->field.key));
    case RECORD_CLOCK:
        return put_int(out, record->origin_unix_ns);
    case RECORD_SERIES:
        return put_series(out, &record->series);
    case RECORD_SHADER:
        return put_shader(out, &record->shader);
    case RECORD_USES:
        out = put_uint(put_uint(out, record->uses.series), record->uses.arm);
        return put_text(out, record->uses.shader);
    case RECORD_SAMPLES:
        return put_samples(out, &record->samples);
    case RECORD_READING:
        return put_reading(out, &record->reading);
    case RECORD_LOST:
        return put_uint(out, record->lost);
    case RECORD_WARNING:
        return put_text(out, record->warning);
    case RECORD_END:
        return put_uint(out, record->outcome);
    case RECORD_ATTACH:
        return put_uint(out, record->attach_run);
    case RECORD_UNKNOWN:
        break;
    }
    return out;
}

static size_t most_bytes(const struct record *record)
{
    if (record->type == RECORD_SAMPLES)
        return SMALL_RECORD_MOST_BYTES + record->samples.columns.count * (3 * UINT_MOST_BYTES + 1);
    return SMALL_RECORD_MOST_BYTES + (record->type == RECORD_SHADER ? MODEL_MAX_SOURCE_BYTES : 0);
}

static bool add_one(struct batcher *batcher, const struct record *record)
{
    size_t room = WIRE_MAX_MESSAGE_BYTES - WIRE_HEADER_BYTES - batcher->used;
    if (most_bytes(record) > room && !batcher_flush(batcher))
        return false;

    uint8_t *start = batcher->memory + WIRE_HEADER_BYTES + batcher->used;
    uint8_t *parts = start + 1 + SIZE_BYTES;
    size_t size = (size_t)(put_parts(parts, record) - parts);
    start[0] = (uint8_t)record->type;
    start[1] = (uint8_t)(size | 0x80);
    start[2] = (uint8_t)(size >> 7 | 0x80);
    start[3] = (uint8_t)(size >> 14);
    batcher->used += 1 + SIZE_BYTES + size;
    return true;
}

bool batcher_add(struct batcher *batcher, const struct record *record)
{
    if (record->type != RECORD_SAMPLES)
        return add_one(batcher, record);

    const struct samples *all = &record->samples.columns;
    struct record part = *record;
    for (size_t first = 0; first < all->count; first += WIRE_MAX_RECORD_SAMPLES) {
        size_t left = all->count - first;
        part.samples.columns = samples_slice(
            all, first, left < WIRE_MAX_RECORD_SAMPLES ? left : WIRE_MAX_RECORD_SAMPLES);
        if (!add_one(batcher, &part))
            return false;
    }
    return true;
}

bool batcher_flush(struct batcher *batcher)
{
    if (batcher->used == 0)
        return true;
    struct wire_header header = {
        .type = WIRE_BATCH,
        .flags = batcher->flags,
        .size = (uint32_t)(WIRE_HEADER_BYTES + batcher->used),
        .sequence = batcher->sequence + 1,
        .run = batcher->run,
        .writer = batcher->writer,
    };
    wire_header_write(&header, batcher->memory);
    if (!batcher->sink(batcher->context, batcher->memory, header.size))
        return false;
    batcher->sequence++;
    batcher->used = 0;
    return true;
}
