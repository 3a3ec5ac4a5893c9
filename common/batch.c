#include "common/batch.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/blocks.h"
#include "common/fields.h"
#include "common/names.h"
#include "common/samples.h"
#include "common/utf8.h"

struct batch_reader {
    int64_t durations_ns[WIRE_MAX_RECORD_SAMPLES];
    int64_t starts_ns[WIRE_MAX_RECORD_SAMPLES];
    int64_t frames[WIRE_MAX_RECORD_SAMPLES];
    uint8_t arms[WIRE_MAX_RECORD_SAMPLES];
    char texts[MODEL_MAX_SOURCE_BYTES + 3 * MODEL_MAX_NAME_BYTES + 4]; /* the largest record's */
    bool skims;
};

struct cursor {
    const uint8_t *at, *end;
    char *texts; /* where the next text is copied, to give it a terminator */
    struct error *err;
    bool in_blocks; /* the form of the record's columns */
};

static bool cut_short(struct cursor *in)
{
    return error_input(in->err, "it is cut short");
}

static inline bool take_uint(struct cursor *in, uint64_t *out)
{
    uint64_t value = 0;
    for (unsigned shift = 0; in->at < in->end; shift += 7) {
        uint8_t byte = *in->at++;
        if (shift == 63 && byte > 1)
            return error_input(in->err, "a number has more than 64 bits");
        value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80) {
            *out = value;
            return true;
        }
    }
    return cut_short(in);
}

static bool take_int(struct cursor *in, int64_t *out)
{
    uint64_t value;
    if (!take_uint(in, &value))
        return false;
    *out = (int64_t)wire_unzigzag(value);
    return true;
}

static bool take_bounded(struct cursor *in, const char *what, uint32_t least, uint32_t most,
                         uint32_t *out)
{
    uint64_t value;
    if (!take_uint(in, &value))
        return false;
    if (value < least || value > most)
        return error_input(in->err, "%s is %" PRIu64 "; it runs from %" PRIu32 " to %" PRIu32, what,
                           value, least, most);
    *out = (uint32_t)value;
    return true;
}

static bool take_real(struct cursor *in, double *out)
{
    if (in->end - in->at < 8)
        return cut_short(in);
    uint64_t bits = 0;
    for (unsigned i = 0; i < 8; i++)
        bits |= (uint64_t)*in->at++ << 8 * i;
    memcpy(out, &bits, sizeof *out);
    return true;
}

static bool take_long_text(struct cursor *in, const char *what, size_t limit, const char **out)
{
    uint64_t size;
    if (!take_uint(in, &size))
        return false;
    if (size > (uint64_t)(in->end - in->at))
        return cut_short(in);
    if (size > limit)
        return error_limit(in->err, "%s has %" PRIu64 " bytes; the limit is %zu", what, size,
                           limit);
    if (!utf8_valid((const char *)in->at, size))
        return error_input(in->err, "%s is not UTF-8 without NUL", what);
    *out = memcpy(in->texts, in->at, size);
    in->texts[size] = '\0';
    in->texts += size + 1;
    in->at += size;
    return true;
}

static bool take_text(struct cursor *in, const char *what, const char **out)
{
    return take_long_text(in, what, MODEL_MAX_NAME_BYTES, out);
}

static bool take_name(struct cursor *in, const char *what, const char **out)
{
    return take_text(in, what, out) && (**out || error_input(in->err, "%s is empty", what));
}

static bool take_series_number(struct cursor *in, uint32_t *out)
{
    return take_bounded(in, "the series number", 1, UINT32_MAX, out);
}

/* Like blocks_read, it notes every bit that some value has. */
static bool take_steps(struct cursor *in, int64_t *values, size_t count, uint64_t *bits)
{
    struct cursor local = *in; /* lets the compiler keep the position in a register */
    uint64_t value = 0, all = 0, step;
    for (size_t i = 0; i < count; i++) {
        if (!take_uint(&local, &step))
            return false;
        all |= value += wire_unzigzag(step);
        values[i] = (int64_t)value;
    }
    *in = local;
    *bits = all;
    return true;
}

static bool take_blocks(struct cursor *in, int64_t *values, size_t count, uint64_t *bits)
{
    in->at = blocks_read(in->at, in->end, count, values, bits);
    return in->at || error_input(in->err, "a block is cut short, or its width is over 8");
}

static bool take_column(struct cursor *in, const char *what, int64_t least, int64_t unknown,
                        int64_t *values, size_t count)
{
    uint64_t bits = 0;
    if (values && !(in->in_blocks ? take_blocks : take_steps)(in, values, count, &bits))
        return false;
    for (size_t i = 0; bits > MODEL_MAX_VALUE && i < count; i++) {
        if ((values[i] < least || values[i] > MODEL_MAX_VALUE) && values[i] != unknown)
            return error_input(in->err, "the %s of sample %zu is %" PRId64 ", which is %s", what, i,
                               values[i], least == 0 && values[i] < 0 ? "negative" : "past 2^53");
    }
    return true;
}

static bool take_arms(struct cursor *in, uint8_t *arms, size_t count)
{
    for (size_t i = 0; arms && i < count; i++) {
        if (in->at == in->end)
            return cut_short(in);
        arms[i] = *in->at++;
        if (arms[i] > 1)
            return error_input(in->err, "the arm of sample %zu is %d; use 0 or 1", i, arms[i]);
    }
    return true;
}

static bool take_samples(struct cursor *in, struct batch_reader *reader, struct samples_record *out)
{
    uint32_t count, columns;
    if (!take_series_number(in, &out->series) ||
        !take_bounded(in, "the count", 1, WIRE_MAX_RECORD_SAMPLES, &count) ||
        !take_bounded(in, "columns", 0, COLUMN_ALL | BLOCKS_FLAG, &columns))
        return false;
    in->in_blocks = columns & BLOCKS_FLAG;
    struct samples *samples = &out->columns;
    if (reader->skims) {
        *samples = (struct samples){.count = count};
        return true;
    }
    *samples = (struct samples){
        .count = count,
        .durations_ns = reader->durations_ns,
        .starts_ns = columns & COLUMN_STARTS ? reader->starts_ns : NULL,
        .frames = columns & COLUMN_FRAMES ? reader->frames : NULL,
        .arms = columns & COLUMN_ARMS ? reader->arms : NULL,
    };
    return take_column(in, "duration", 0, DURATION_LOST, samples->durations_ns, count) &&
           take_column(in, "start", -MODEL_MAX_VALUE, TIME_UNKNOWN, samples->starts_ns, count) &&
           take_column(in, "frame", 0, FRAME_NONE, samples->frames, count) &&
           take_arms(in, samples->arms, count);
}

static bool take_field(struct cursor *in, struct field_record *out)
{
    return take_name(in, "the key", &out->key) &&
           take_long_text(in, "the value", field_limit(out->key), &out->value) &&
           field_check(out->key, out->value, in->err);
}

static bool take_clock(struct cursor *in, int64_t *out)
{
    return take_int(in, out) && (*out >= 0 || error_input(in->err, "the origin is before 1970"));
}

static bool take_series(struct cursor *in, struct series_record *out)
{
    uint32_t kind, flags;
    if (!take_series_number(in, &out->number) ||
        !take_bounded(in, "the parent", 0, UINT32_MAX, &out->parent) ||
        !take_bounded(in, "the kind", 0, KIND_COUNT - 1, &kind) ||
        !take_bounded(in, "flags", 0, INT32_MAX, &flags))
        return false;
    out->kind = (enum kind)kind;
    out->flags = flags;
    return take_text(in, "the track", &out->track) && take_name(in, "the name", &out->name);
}

static bool take_shader(struct cursor *in, struct shader_record *out)
{
    return take_name(in, "the name", &out->name) && take_text(in, "the language", &out->language) &&
           take_text(in, "the hash", &out->hash) &&
           take_long_text(in, "the source", MODEL_MAX_SOURCE_BYTES, &out->source);
}

static bool take_uses(struct cursor *in, struct uses_record *out)
{
    uint32_t arm;
    if (!take_series_number(in, &out->series) || !take_bounded(in, "the arm", 0, 1, &arm))
        return false;
    out->arm = (uint8_t)arm;
    return take_name(in, "the shader's name", &out->shader);
}

static bool take_reading(struct cursor *in, struct reading *out)
{
    uint32_t field;
    uint64_t extent;
    if (!take_bounded(in, "the state field", 0, STATE_FIELD_COUNT - 1, &field) ||
        !take_int(in, &out->start_ns) || !take_uint(in, &extent) || !take_real(in, &out->value))
        return false;
    out->field = (enum state_field)field;
    out->end_ns = extent ? (int64_t)((uint64_t)out->start_ns + extent - 1) : TIME_UNKNOWN;
    return reading_check(out, in->err);
}

static bool take_lost(struct cursor *in, uint64_t *out)
{
    return take_uint(in, out) &&
           (*out <= MODEL_MAX_VALUE || error_input(in->err, "the count is past 2^53"));
}

static bool take_end(struct cursor *in, enum outcome *out)
{
    uint32_t outcome;
    if (!take_bounded(in, "the outcome", 0, OUTCOME_PROGRAM_GONE, &outcome))
        return false;
    *out = (enum outcome)outcome;
    return true;
}

static bool take_parts(struct cursor *in, struct batch_reader *reader, struct record *out)
{
    switch (out->type) {
    case RECORD_FIELD:
        return take_field(in, &out->field);
    case RECORD_CLOCK:
        return take_clock(in, &out->origin_unix_ns);
    case RECORD_SERIES:
        return take_series(in, &out->series);
    case RECORD_SHADER:
        return take_shader(in, &out->shader);
    case RECORD_USES:
        return take_uses(in, &out->uses);
    case RECORD_SAMPLES:
        return take_samples(in, reader, &out->samples);
    case RECORD_READING:
        return take_reading(in, &out->reading);
    case RECORD_LOST:
        return take_lost(in, &out->lost);
    case RECORD_WARNING:
        return take_name(in, "the warning", &out->warning);
    case RECORD_END:
        return take_end(in, &out->outcome);
    case RECORD_ATTACH:
        return take_uint(in, &out->attach_run);
    case RECORD_UNKNOWN:
        break;
    }
    return true;
}

static bool take_record(struct cursor *in, struct batch_reader *reader, struct record *out)
{
    uint64_t type, size;
    if (!take_uint(in, &type) || !take_uint(in, &size))
        return false;
    if (type >= RECORD_FIELD && type < RECORD_UNKNOWN)
        out->type = (enum record_type)type;
    if (size > (uint64_t)(in->end - in->at))
        return cut_short(in);

    struct cursor parts = {in->at, in->at + size, reader->texts, in->err, false};
    in->at = parts.end;
    return take_parts(&parts, reader, out);
}

static const char *record_name(enum record_type type)
{
    static const char *const NAMES[] = {"field",   "clock",   "series",  "shader",
                                        "uses",    "samples", "reading", "lost",
                                        "warning", "end",     "attach",  "unknown"};
    return NAMES[type - RECORD_FIELD];
}

static bool too_large(size_t size, struct error *err)
{
    return error_limit(err, "the message has %zu bytes; the limit is %d, so send smaller batches",
                       size, WIRE_MAX_MESSAGE_BYTES);
}

bool batch_header(const void *bytes, size_t size, struct wire_header *out, struct error *err)
{
    *out = (struct wire_header){0};
    if (!wire_header_read(bytes, size, out))
        return error_input(err, "not a samegear batch, which opens with \"GEAR\" and a header of "
                                "32 bytes; see schema/wire.md");
    if (out->version != WIRE_VERSION)
        return error_input(err,
                           "the batch has wire version %d and this samegear reads version %d; "
                           "update the older side",
                           out->version, WIRE_VERSION);
    if (out->type != WIRE_BATCH || out->flags > WIRE_IMPORT)
        return error_input(err,
                           "the header has type %d and flags %d; a batch has type 1, and "
                           "flags 0 or 1",
                           out->type, out->flags);
    if (out->size > WIRE_MAX_MESSAGE_BYTES)
        return too_large(out->size, err);
    if (out->size < WIRE_HEADER_BYTES)
        return error_input(err, "the header's size must count its own 32 bytes");
    if (out->run == 0 || out->writer == 0)
        return error_input(err, "the run and the writer must be random numbers other than 0");
    return true;
}

struct batch_reader *batch_reader_new(void)
{
    return malloc(sizeof(struct batch_reader));
}

void batch_reader_free(struct batch_reader *reader)
{
    free(reader);
}

static bool visit_records(struct batch_reader *reader, const void *message, size_t size,
                          record_visitor *visit, void *context, struct error *err)
{
    struct wire_header header;
    if (!batch_header(message, size, &header, err))
        return false;
    if (size > WIRE_MAX_MESSAGE_BYTES)
        return too_large(size, err);
    if (size != header.size)
        return error_input(err, "the message has %zu bytes, but its header says %" PRIu32, size,
                           header.size);

    const uint8_t *bytes = message;
    struct cursor in = {bytes + WIRE_HEADER_BYTES, bytes + size, NULL, err, false};
    while (in.at < in.end) {
        ptrdiff_t offset = in.at - bytes;
        struct record record = {.type = RECORD_UNKNOWN};
        if (!take_record(&in, reader, &record) || !visit(context, &record, err))
            return error_at(err, "batch %" PRIu32 ", %s record at byte %td", header.sequence,
                            record_name(record.type), offset);
    }
    return true;
}

bool batch_read(struct batch_reader *reader, const void *message, size_t size,
                record_visitor *visit, void *context, struct error *err)
{
    reader->skims = false;
    return visit_records(reader, message, size, visit, context, err);
}

bool batch_skim(struct batch_reader *reader, const void *message, size_t size,
                record_visitor *visit, void *context, struct error *err)
{
    reader->skims = true;
    return visit_records(reader, message, size, visit, context, err);
}
